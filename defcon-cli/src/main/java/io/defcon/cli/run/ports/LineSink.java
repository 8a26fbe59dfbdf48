package io.defcon.cli.run.ports;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.formats.files.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.LongConsumer;

/**
 * Adds lines to a file or stream. Each write has whole lines only, so those of another process that
 * adds to the same file never fall in the middle of one. For one thread.
 */
final class LineSink {
  /** A pipe takes a write of this size whole or not at all. */
  private static final int BATCH_BYTES = 4_096;

  private final OutputStream out;
  private final ByteArrayOutputStream batch = new ByteArrayOutputStream(BATCH_BYTES);
  private final LongConsumer onWritten;
  private int lines;

  /** {@code onWritten} hears how many lines each write has given to the operating system. */
  LineSink(OutputStream out, LongConsumer onWritten) {
    this.out = out;
    this.onWritten = onWritten;
  }

  /**
   * A line that a crash cut short must not swallow the next. A new secret file is its owner's
   * alone. A named pipe opens only once it has a reader.
   */
  static OutputStream append(Path file, boolean secret) throws IOException {
    boolean unfinished = false;
    if (Files.isRegularFile(file) && Files.isReadable(file) && Files.size(file) > 0) {
      try (InputStream in = Files.newInputStream(file)) {
        in.skipNBytes(Files.size(file) - 1);
        unfinished = in.read() != '\n';
      }
    }
    OpenOption[] adding = {StandardOpenOption.CREATE, StandardOpenOption.APPEND};
    OutputStream out =
        Channels.newOutputStream(
            secret ? PrivateFiles.open(file, adding) : Files.newByteChannel(file, adding));
    if (unfinished) {
      out.write('\n');
    }
    return out;
  }

  void add(String line) throws IOException {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    if (batch.size() + bytes.length > BATCH_BYTES) {
      flush();
    }
    batch.writeBytes(bytes);
    lines++;
  }

  void flush() throws IOException {
    if (lines > 0) {
      batch.writeTo(out);
      out.flush();
      onWritten.accept(lines);
      batch.reset();
      lines = 0;
    }
  }
}
