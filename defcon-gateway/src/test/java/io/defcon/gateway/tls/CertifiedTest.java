package io.defcon.gateway.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CertifiedTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final DevelopmentCa CA = DevelopmentCa.create(DAY);

  @TempDir Path folder;
  private Path certificate;
  private Path key;
  private final Certified made = CA.client("Zoë", DAY.multipliedBy(9));

  @BeforeEach
  void write() throws IOException {
    certificate = folder.resolve("a.crt");
    key = folder.resolve("a.key");
    made.write(certificate, key);
  }

  @Test
  void whatIsWrittenIsPrivateAndIsNeverReplaced() throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> CA.authority().write(certificate, folder.resolve("b.key")))
        .isInstanceOf(IOException.class);
    assertThatThrownBy(() -> CA.authority().write(folder.resolve("b.crt"), key))
        .isInstanceOf(IOException.class);

    assertThat(folder.toFile().list()).containsOnly("a.crt", "a.key");
    assertThat(Certified.read(certificate, key).chain()).isEqualTo(made.chain());
  }

  @Test
  void aCertificateNeverOutlastsItsAuthorityOrBecomesOne() {
    X509Certificate own = made.chain().get(0);

    assertThat(own.getSubjectX500Principal()).isEqualTo(new X500Principal("CN=Zoë"));
    assertThat(own.getNotAfter()).isEqualTo(CA.authority().chain().get(0).getNotAfter());
    assertThatThrownBy(() -> DevelopmentCa.of(made)).hasMessageContaining("not an authority's");
    assertThatThrownBy(() -> CA.server(List.of("https://x"), DAY))
        .hasMessageContaining("without a scheme");
  }

  @Test
  void oneFileMayHoldBothInAnOlderFormWithWindowsHabits() throws IOException {
    StringWriter older = new StringWriter();
    try (JcaPEMWriter out = new JcaPEMWriter(older)) {
      BigInteger secret = ((java.security.interfaces.ECPrivateKey) made.key()).getS();
      out.writeObject(
          new PemObject(
              "EC PRIVATE KEY",
              new ECPrivateKey(256, secret, SECObjectIdentifiers.secp256r1).getEncoded()));
    }
    Files.writeString(
        key, ("\uFEFF" + Files.readString(certificate).strip() + older).replace("\n", "\r\n"));

    assertThat(Certified.read(key, key).chain()).isEqualTo(made.chain());
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC", "Ed25519"})
  void eachKindOfKeyIsReadBack(String kind) throws Exception {
    KeyPair pair = KeyPairGenerator.getInstance(kind).generateKeyPair();
    X509Certificate issuer = CA.authority().chain().get(0);
    X509Certificate own =
        new JcaX509CertificateConverter()
            .getCertificate(
                new JcaX509v3CertificateBuilder(
                        issuer,
                        BigInteger.TWO,
                        issuer.getNotBefore(),
                        issuer.getNotAfter(),
                        new X500Principal("CN=b"),
                        pair.getPublic())
                    .build(
                        new JcaContentSignerBuilder("SHA256withECDSA")
                            .build(CA.authority().key())));

    Certified.of(pair.getPrivate(), List.of(own))
        .write(folder.resolve("b.crt"), folder.resolve("b.key"));

    assertThat(Certified.read(folder.resolve("b.crt"), folder.resolve("b.key")).key().getEncoded())
        .isEqualTo(pair.getPrivate().getEncoded());
  }

  @Test
  void aWrongFileIsNamedWithTheCure() throws IOException {
    CA.authority().write(folder.resolve("ca.crt"), folder.resolve("ca.key"));
    Path cut =
        Files.writeString(folder.resolve("cut"), Files.readString(certificate).substring(0, 200));

    assertThatThrownBy(() -> Certified.read(key, key))
        .hasMessageContaining("a.key: it holds no certificate");
    assertThatThrownBy(() -> Certified.read(certificate, certificate))
        .hasMessageContaining("holds no key");
    assertThatThrownBy(() -> Certified.read(cut, key)).hasMessageContaining("cut short");
    assertThatThrownBy(() -> Certified.read(certificate, folder.resolve("ca.key")))
        .hasMessageContaining("does not belong");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> Certified.read(certificate, key)).hasMessageContaining("chmod");
  }
}
