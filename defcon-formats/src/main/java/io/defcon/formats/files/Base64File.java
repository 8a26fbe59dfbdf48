package io.defcon.formats.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * Bytes as text that survives mail and editors: a line with their kind and the format's version,
 * and then Base64 of them and their CRC-32.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Base64File(String kind, int version, byte[] bytes) {
  private static final Pattern HEAD =
      Pattern.compile("[\\s\\uFEFF]*+defcon-([a-z]{1,20})[ \\t]++([0-9]{1,9})\\s");

  /**
   * Reads a file of at most that size and version. Each message starts with what is wrong, and no
   * path.
   */
  public static Base64File read(Path file, int maxBytes, int latest) throws IOException {
    byte[] raw;
    try (InputStream in = Files.newInputStream(file)) {
      raw = in.readNBytes(maxBytes + 1);
    }
    boolean wide = raw.length > 1 && (raw[0] & raw[1] & 0xFE) == 0xFE;
    String text = new String(raw, wide ? UTF_16 : UTF_8);
    Matcher head = HEAD.matcher(text);
    if (raw.length > maxBytes || !head.lookingAt()) {
      throw new BadFileException(
          file, "this is not a key, certificate or state file of DEFCON's; check the path");
    }
    int version = Integer.parseInt(head.group(2));
    if (version < 1 || version > latest) {
      throw new BadFileException(
          file,
          "it is of version "
              + head.group(2)
              + ", and this release reads "
              + latest
              + "; use a later release");
    }
    try {
      byte[] all = Base64.getDecoder().decode(text.substring(head.end()).replaceAll("\\s", ""));
      byte[] bytes = Arrays.copyOf(all, Math.max(0, all.length - Integer.BYTES));
      if (Arrays.equals(all, withChecksum(bytes))) {
        return new Base64File(head.group(1), version, bytes);
      }
    } catch (IllegalArgumentException e) {
      // Not Base64, which is damage too.
    }
    throw new BadFileException(file, "it is damaged or cut short; get another copy");
  }

  /** The file's contents. */
  public byte[] toText() {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(withChecksum(bytes));
    return ("defcon-" + kind + " " + version + "\n" + body + "\n").getBytes(US_ASCII);
  }

  private static byte[] withChecksum(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return ByteBuffer.allocate(bytes.length + Integer.BYTES)
        .put(bytes)
        .putInt((int) checksum.getValue())
        .array();
  }
}
