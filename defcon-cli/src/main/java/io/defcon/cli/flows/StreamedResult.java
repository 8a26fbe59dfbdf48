package io.defcon.cli.flows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.cli.text.Json;
import io.defcon.cli.text.Location;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A result that is written as it is worked out, since it can be larger than the heap. */
public final class StreamedResult {
  /** If a mistake is found before this much is ready, nothing is written. */
  private static final int HELD_BYTES = 1 << 20;

  private final OutputStream out;

  /** Nothing is certain to reach the stream before {@link #finish}. */
  public StreamedResult(OutputStream out) {
    this.out = new BufferedOutputStream(out, HELD_BYTES);
  }

  /** The text as a JSON string. */
  static String quoted(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return Json.write(text);
      }
    }
    return '"' + text + '"';
  }

  StreamedResult add(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return add(bytes, 0, bytes.length);
  }

  StreamedResult add(byte[] bytes, int from, int to) {
    try {
      out.write(bytes, from, to - from);
      return this;
    } catch (IOException e) {
      throw broken(e);
    }
  }

  StreamedResult endLine() {
    return add(System.lineSeparator());
  }

  /** Writes what is left. */
  public void finish() {
    try {
      out.flush();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  private static RuntimeException broken(IOException e) {
    return Location.of("stdout").error("it cannot be written: " + e.getMessage());
  }
}
