package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.formats.files.Sha256;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * A secret that a client sends as {@code Authorization: Bearer SECRET}. A gateway is given only its
 * hash, so its configuration holds nothing to steal.
 */
public final class BearerToken {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final String secret;

  private BearerToken(String secret) {
    this.secret = secret;
  }

  /** A new one, of 256 random bits. */
  public static BearerToken generate() {
    byte[] bits = new byte[32];
    RANDOM.nextBytes(bits);
    return new BearerToken("defcon_" + HexFormat.of().formatHex(bits));
  }

  /** For the client alone. */
  public String secret() {
    return secret;
  }

  /** For {@link Client#token}. */
  public String sha256() {
    return Sha256.of(secret.getBytes(UTF_8));
  }
}
