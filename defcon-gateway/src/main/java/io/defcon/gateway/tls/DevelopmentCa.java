package io.defcon.gateway.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/**
 * A certificate authority for trials and tests, with P-256 keys. It keeps no record of what it
 * issues, and cannot revoke. Thread-safe.
 */
public final class DevelopmentCa {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Duration CLOCK_SKEW = Duration.ofHours(1);
  private static final Instant LAST_DAY = Instant.parse("9999-12-31T00:00:00Z");
  private static final Pattern HOST = Pattern.compile("(\\*\\.)?[A-Za-z0-9][A-Za-z0-9.-]{0,250}");
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_.-]{0,63}");

  private final Certified own;

  private DevelopmentCa(Certified own) {
    this.own = own;
  }

  /** A new authority. */
  public static DevelopmentCa create(Duration validity) {
    X500Name name = named("DEFCON development CA " + HexFormat.of().toHexDigits(RANDOM.nextInt()));
    return new DevelopmentCa(issue(name, validity, null, null, List.of()));
  }

  /**
   * One that was made before.
   *
   * @throws IllegalArgumentException if the certificate is not an authority's, or has expired
   */
  public static DevelopmentCa of(Certified authority) {
    X509Certificate certificate = authority.chain().get(0);
    if (certificate.getBasicConstraints() < 0) {
      throw new IllegalArgumentException("the certificate is not an authority's; make a new one");
    } else if (certificate.getNotAfter().toInstant().isBefore(Instant.now())) {
      throw new IllegalArgumentException("the authority has expired; make a new one");
    }
    return new DevelopmentCa(authority);
  }

  /** Its own key and certificate. */
  public Certified authority() {
    return own;
  }

  /** A server's certificate, for these host names and IP addresses. */
  public Certified server(List<String> hosts, Duration validity) {
    if (hosts.isEmpty()) {
      throw new IllegalArgumentException("a server needs a host name or an address; give one");
    }
    return issue(
        named("DEFCON gateway"),
        validity,
        own,
        KeyPurposeId.id_kp_serverAuth,
        hosts.stream().map(DevelopmentCa::host).toList());
  }

  /** A client's certificate, whose subject is {@code CN=name}. */
  public Certified client(String name, Duration validity) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a client's name has up to 64 letters, digits, dots, hyphens and underscores");
    }
    return issue(named(name), validity, own, KeyPurposeId.id_kp_clientAuth, List.of());
  }

  private static GeneralName host(String host) {
    if (IPAddress.isValid(host)) {
      return new GeneralName(GeneralName.iPAddress, host);
    } else if (HOST.matcher(host).matches()) {
      return new GeneralName(GeneralName.dNSName, host);
    }
    throw new IllegalArgumentException(
        "a host is a DNS name or an IP address; write it without a scheme or a port");
  }

  private static X500Name named(String name) {
    return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
  }

  /** Without an issuer it makes an authority. Nothing outlasts its issuer. */
  private static Certified issue(
      X500Name subject,
      Duration validity,
      @Nullable Certified issuer,
      @Nullable KeyPurposeId purpose,
      List<GeneralName> hosts) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair pair = generator.generateKeyPair();
      X509Certificate parent = issuer == null ? null : issuer.chain().get(0);
      Instant now = Instant.now();
      Instant last = parent == null ? LAST_DAY : parent.getNotAfter().toInstant();
      Instant end =
          validity.toSeconds() < last.getEpochSecond() - now.getEpochSecond()
              ? now.plus(validity)
              : last;
      JcaX509ExtensionUtils identifiers = new JcaX509ExtensionUtils();
      X509v3CertificateBuilder draft =
          new JcaX509v3CertificateBuilder(
                  parent == null
                      ? subject
                      : X500Name.getInstance(parent.getSubjectX500Principal().getEncoded()),
                  new BigInteger(127, RANDOM).setBit(127),
                  Date.from(now.minus(CLOCK_SKEW)),
                  Date.from(end),
                  subject,
                  pair.getPublic())
              .addExtension(
                  Extension.basicConstraints,
                  true,
                  parent == null ? new BasicConstraints(0) : new BasicConstraints(false))
              .addExtension(
                  Extension.keyUsage,
                  true,
                  new KeyUsage(parent == null ? KeyUsage.keyCertSign : KeyUsage.digitalSignature))
              .addExtension(
                  Extension.subjectKeyIdentifier,
                  false,
                  identifiers.createSubjectKeyIdentifier(pair.getPublic()));
      if (parent != null && purpose != null) {
        draft
            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose))
            .addExtension(
                Extension.authorityKeyIdentifier,
                false,
                identifiers.createAuthorityKeyIdentifier(parent.getPublicKey()));
      }
      if (!hosts.isEmpty()) {
        draft.addExtension(
            Extension.subjectAlternativeName,
            false,
            new GeneralNames(hosts.toArray(new GeneralName[0])));
      }
      return Certified.of(
          pair.getPrivate(),
          List.of(sign(draft, issuer == null ? pair.getPrivate() : issuer.key())));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("This JVM could not make a certificate.", e);
    }
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws CertificateException, OperatorCreationException {
    return new JcaX509CertificateConverter()
        .getCertificate(
            draft.build(new JcaContentSignerBuilder(Certified.signatureFor(key)).build(key)));
  }
}
