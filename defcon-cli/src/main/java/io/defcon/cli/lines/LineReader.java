package io.defcon.cli.lines;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Encodings;
import io.defcon.cli.text.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines of bounded length. A bad line does not spoil the next. */
public final class LineReader {
  /** Of a line that is read or written. */
  static final int MAX_BYTES = 1 << 20;

  private final String name;
  private final InputStream stream;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final byte[] buffer = new byte[1 << 16];
  private final BooleanSupplier stopping;
  private BOMInputStream in;
  private Charset charset;
  private volatile boolean waitsInLine;
  private int position;
  private int end;
  private long number;
  private boolean afterReturn;
  private boolean skipping;

  /** Waits for the first bytes. The name is for messages. */
  public LineReader(String name, InputStream stream) throws IOException {
    this(name, stream, () -> false);
  }

  /**
   * Once {@code stopping} holds, it takes from the stream only the rest of the line that it is in.
   */
  public LineReader(String name, InputStream stream, BooleanSupplier stopping) throws IOException {
    this.name = name;
    this.stopping = stopping;
    this.stream = stream;
    resume();
  }

  /** After the end of a named pipe, goes on with what another writer has sent, if one has. */
  public void resume() throws IOException {
    in = Encodings.withoutMark(stream);
    charset = Encodings.charsetOf(in);
    afterReturn = false;
    skipping = false;
  }

  /** Any thread. Whether it had a part of a line when it last asked the stream for more. */
  public boolean waitsInLine() {
    return waitsInLine;
  }

  /** Where the last line was. */
  public Location location() {
    return new Location(name, number, 0);
  }

  /**
   * The next line, or null at the end. It throws a {@link CommandException} for one that is too
   * long or not text.
   */
  public @Nullable String next() throws IOException {
    line.reset();
    while (true) {
      int first = nextByte(line.size() > 0);
      int second = charset.equals(UTF_8) || first < 0 ? -1 : nextByte(true);
      int unit =
          second < 0 ? first : charset.equals(UTF_16BE) ? first << 8 | second : second << 8 | first;
      boolean endsLastLine = afterReturn && unit == '\n';
      afterReturn = unit == '\r';
      if (unit < 0 && line.size() == 0) {
        return null;
      } else if (unit < 0 || unit == '\r' || unit == '\n') {
        if (!endsLastLine && !skipping) {
          return decode();
        }
        skipping = false;
      } else if (!skipping) {
        keep(first, second);
      }
    }
  }

  private void keep(int first, int second) {
    line.write(first);
    if (second >= 0) {
      line.write(second);
    }
    if (line.size() > MAX_BYTES) {
      number++;
      skipping = true;
      throw location()
          .error("the line is over 1 MiB; write one event to a line, and split large ones");
    }
  }

  private String decode() {
    number++;
    try {
      return charset.newDecoder().decode(ByteBuffer.wrap(line.toByteArray())).toString();
    } catch (CharacterCodingException e) {
      throw location().error("the line is not " + charset + "; save the file as UTF-8");
    }
  }

  private int nextByte(boolean inLine) throws IOException {
    if (position == end) {
      waitsInLine = inLine;
      int most = !stopping.getAsBoolean() ? buffer.length : inLine ? 1 : 0;
      position = 0;
      end = 0;
      end = Math.max(0, in.read(buffer, 0, most));
    }
    return position == end ? -1 : buffer[position++] & 0xff;
  }
}
