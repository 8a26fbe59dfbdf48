package io.defcon.cli.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** Text files are UTF-8, unless they begin with the mark of UTF-16, as Windows' tools write it. */
public final class Encodings {
  private Encodings() {}

  /** Takes any mark off the stream, which must be able to take three bytes back. */
  public static Charset detect(PushbackInputStream in) throws IOException {
    int first = in.read();
    if (first != 0xEF && first != 0xFE && first != 0xFF) {
      if (first >= 0) {
        in.unread(first);
      }
      return UTF_8;
    }
    byte[] rest = in.readNBytes(first == 0xEF ? 2 : 1);
    switch (HexFormat.of().toHexDigits((byte) first) + HexFormat.of().formatHex(rest)) {
      case "feff" -> {
        return UTF_16BE;
      }
      case "fffe" -> {
        return UTF_16LE;
      }
      case "efbbbf" -> {
        return UTF_8;
      }
      default -> {
        in.unread(rest);
        in.unread(first);
        return UTF_8;
      }
    }
  }

  /** A whole file of at most that many mebibytes. */
  public static String read(Path file, int maxMebibytes) {
    try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(file), 3)) {
      Charset charset = detect(in);
      ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(maxMebibytes << 20));
      if (in.read() >= 0) {
        throw Place.of(file)
            .mistake("it is over " + maxMebibytes + " MiB; check that it is the right file");
      }
      CharBuffer text = CharBuffer.allocate(bytes.remaining());
      boolean wrong = charset.newDecoder().decode(bytes, text, true).isError();
      String decoded = text.flip().toString();
      if (wrong) {
        throw new Place(file.toString(), (decoded + " ").lines().count(), 0)
            .mistake("this line is not " + charset + "; save the file as UTF-8");
      }
      return decoded;
    } catch (IOException e) {
      throw Place.of(file).mistake(Words.trouble(e));
    }
  }
}
