package io.defcon.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;

/** Text files are UTF-8, unless they begin with the mark of UTF-16, as Windows' tools write it. */
public final class Encodings {
  private Encodings() {}

  /** The stream without its mark. Asking for that waits for three bytes, or for the end. */
  public static BOMInputStream withoutMark(InputStream in) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(in)
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }

  /** What the stream's mark says. */
  public static Charset charsetOf(BOMInputStream in) throws IOException {
    return Charsets.toCharset(in.getBOMCharsetName(), UTF_8);
  }

  /** A whole file of at most that many mebibytes. */
  public static String read(Path file, int maxMebibytes) {
    try (InputStream marked = Files.newInputStream(file)) {
      BOMInputStream in = withoutMark(marked);
      Charset charset = charsetOf(in);
      ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(maxMebibytes << 20));
      if (in.read() >= 0) {
        throw Location.of(file)
            .error("it is over " + maxMebibytes + " MiB; check that it is the right file");
      }
      CharBuffer text = CharBuffer.allocate(bytes.remaining());
      boolean wrong = charset.newDecoder().decode(bytes, text, true).isError();
      String decoded = text.flip().toString();
      if (wrong) {
        throw new Location(file.toString(), (decoded + " ").lines().count(), 0)
            .error("this line is not " + charset + "; save the file as UTF-8");
      }
      return decoded;
    } catch (IOException e) {
      throw Location.of(file).error(Phrases.reasonFor(e));
    }
  }
}
