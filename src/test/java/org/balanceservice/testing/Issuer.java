package org.balanceservice.testing;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** An OpenID Connect issuer on loopback: its discovery document, its keys and its tokens. */
public final class Issuer implements Dependency, AutoCloseable {
  private static final String AUDIENCE = "balance-service";

  private final HttpServer server =
      Unchecked.get(
          () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
  private final String uri = "http://" + Ports.HOST + ":" + server.getAddress().getPort();
  private final AtomicInteger requests = new AtomicInteger();
  private volatile RSAKey key = newKey();
  private volatile boolean down;

  public Issuer() {
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          String json =
              exchange.getRequestURI().getPath().equals("/keys")
                  ? new JWKSet(key).toString()
                  : "{\"issuer\":\"%s\",\"jwks_uri\":\"%s/keys\"}".formatted(uri, uri);
          exchange.getResponseHeaders().set("Content-Type", "application/json");
          exchange.sendResponseHeaders(down ? 503 : 200, 0);
          exchange.getResponseBody().write((down ? "{}" : json).getBytes(StandardCharsets.UTF_8));
          exchange.close();
        });
    server.start();
  }

  @Override
  public Map<String, String> settings() {
    String jwt = "spring.security.oauth2.resourceserver.jwt.";
    return Map.of(
        jwt + "issuer-uri", uri, jwt + "audiences", AUDIENCE, "server.address", Ports.HOST);
  }

  /** A token for an hour, with scopes such as {@code balance.read}. */
  public String token(String subject, String scope) {
    return token(subject, scope, claims -> claims);
  }

  public String token(String subject, String scope, UnaryOperator<JWTClaimsSet.Builder> change) {
    return token(subject, scope, change, header -> header);
  }

  @SuppressWarnings("JavaUtilDate")
  public String token(
      String subject,
      String scope,
      UnaryOperator<JWTClaimsSet.Builder> change,
      UnaryOperator<JWSHeader.Builder> changeHeader) {
    var claims =
        new JWTClaimsSet.Builder()
            .issuer(uri)
            .audience(AUDIENCE)
            .subject(subject)
            .jwtID(UUID.randomUUID().toString())
            .claim("scope", scope)
            .expirationTime(Date.from(Instant.now().plusSeconds(3600)));
    var header = new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID());
    var token = new SignedJWT(changeHeader.apply(header).build(), change.apply(claims).build());
    Unchecked.run(() -> token.sign(new RSASSASigner(key)));
    return token.serialize();
  }

  public String uri() {
    return uri;
  }

  /** The current key, as a PEM file would hold it. */
  public String publicKey() {
    byte[] encoded = Unchecked.get(() -> key.toPublicKey().getEncoded());
    return Certificate.pem("PUBLIC KEY", encoded);
  }

  /** How often it was asked for its discovery document or its keys. */
  public int requests() {
    return requests.get();
  }

  /** Signs with a new key from now on, and no longer publishes the old one. */
  public void rotateKey() {
    key = newKey();
  }

  public void setDown(boolean down) {
    this.down = down;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static RSAKey newKey() {
    return Unchecked.get(() -> new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate());
  }
}
