package org.balanceservice.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for 127.0.0.1 and localhost, with its key, as PEM files. */
public record Certificate(Path certificate, Path key) {
  private static final String STORE_PASSWORD = "throwaway";

  /** Makes a new one, good for two days. */
  public static Certificate create() {
    return forNames("ip:127.0.0.1,dns:localhost");
  }

  /** Makes one for only these names, such as {@code dns:localhost}. */
  public static Certificate forNames(String names) {
    Path directory = Cleanup.temporaryDirectory("tls");
    var command = new ArrayList<>(List.of(ChildProcess.jdkTool("keytool"), "-genkeypair"));
    command.addAll(List.of("-alias", "test", "-keyalg", "RSA", "-validity", "2"));
    command.addAll(List.of("-dname", "CN=localhost", "-ext", "san=" + names));
    command.addAll(List.of("-keystore", "store.p12", "-storepass", STORE_PASSWORD));
    var keytool = ChildProcess.start(directory, command);
    if (keytool.awaitExit() != 0) {
      throw new IllegalStateException(keytool.output());
    }
    return Unchecked.get(
        () -> {
          char[] password = STORE_PASSWORD.toCharArray();
          var store = KeyStore.getInstance(directory.resolve("store.p12").toFile(), password);
          byte[] certificate = store.getCertificate("test").getEncoded();
          byte[] key = store.getKey("test", password).getEncoded();
          return new Certificate(
              Files.writeString(directory.resolve("cert.pem"), pem("CERTIFICATE", certificate)),
              Files.writeString(directory.resolve("key.pem"), pem("PRIVATE KEY", key)));
        });
  }

  static String pem(String label, byte[] content) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
  }
}
