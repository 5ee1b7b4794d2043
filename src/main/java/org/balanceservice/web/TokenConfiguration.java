package org.balanceservice.web;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.balanceservice.settings.RefusedSettings;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.JwkSetUriJwtDecoderBuilderCustomizer;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.security.converter.RsaKeyConverters;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;

/** What the service adds to Spring Boot's verification of tokens. */
@Configuration(proxyBeanMethods = false)
class TokenConfiguration {
  /** Boot's settings for tokens are under this name. */
  static final String JWT = "spring.security.oauth2.resourceserver.jwt";

  /** Spring Security's own list lacks the type that RFC 9068 gives access tokens. */
  @Bean
  JwtTypeValidator tokenTypes() {
    var types = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");
    types.setAllowEmpty(true);
    return types;
  }

  @Bean
  JwkSetUriJwtDecoderBuilderCustomizer limitedFetches() {
    // One for all: Boot builds the decoder anew for each token until the issuer has answered.
    IssuerClient client = new IssuerClient();
    return decoder -> decoder.restOperations(client);
  }

  /** Given a key file and an issuer, Boot would ignore the file and ask the issuer. */
  @Bean
  @Conditional(HasKeyFile.class)
  JwtDecoder decoderWithKeyFile(
      OAuth2ResourceServerProperties properties, List<OAuth2TokenValidator<Jwt>> validators)
      throws IOException {
    var settings = properties.getJwt();
    List<OAuth2TokenValidator<Jwt>> all = new ArrayList<>(validators);
    all.add(new JwtIssuerValidator(Objects.requireNonNull(settings.getIssuerUri())));
    all.add(
        new JwtClaimValidator<List<String>>(
            JwtClaimNames.AUD,
            named -> named != null && !Collections.disjoint(named, settings.getAudiences())));
    String algorithm =
        Objects.requireNonNull(Iterables.getOnlyElement(settings.getJwsAlgorithms()));
    try (InputStream pem =
        Objects.requireNonNull(settings.getPublicKeyLocation()).getInputStream()) {
      NimbusJwtDecoder decoder =
          NimbusJwtDecoder.withPublicKey(
                  Objects.requireNonNull(RsaKeyConverters.x509().convert(pem)))
              .signatureAlgorithm(SignatureAlgorithm.valueOf(algorithm))
              .build();
      decoder.setJwtValidator(JwtValidators.createDefaultWithValidators(all));
      return decoder;
    }
  }

  static final class HasKeyFile implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return RefusedSettings.isSet(context.getEnvironment(), JWT + ".public-key-location");
    }
  }
}
