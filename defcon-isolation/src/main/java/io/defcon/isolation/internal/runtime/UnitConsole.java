package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.Compartment;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Turns what a unit prints into log lines for the host. A callback's end also ends a line. */
final class UnitConsole extends OutputStream {
  private static final int MAX_LINE_BYTES = 8_000;

  private final Compartment unit;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Runnable endPartLine = this::endPartLine;

  UnitConsole(Compartment unit) {
    this.unit = unit;
  }

  @Override
  public void write(int b) {
    if (b == '\n') {
      endLine();
      return;
    }
    boolean continuesCharacter = (b & 0xC0) == 0x80;
    if (line.size() >= MAX_LINE_BYTES + (continuesCharacter ? Integer.BYTES : 0)) {
      endLine();
    }
    line.write(b);
    unit.afterCallback(endPartLine);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    for (int i = offset; i < offset + length; i++) {
      write(bytes[i]);
    }
  }

  private void endPartLine() {
    if (line.size() > 0) {
      endLine();
    }
  }

  private void endLine() {
    String text = line.toString(StandardCharsets.UTF_8);
    line.reset();
    unit.log(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
  }
}
