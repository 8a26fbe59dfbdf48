package io.defcon.demo;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.LongConsumer;

/** The progress line. A terminal gets one line redrawn, and a log gets five. */
final class ProgressLine implements LongConsumer, AutoCloseable {
  private final PrintWriter out;
  private final long total;

  @SuppressWarnings("SystemConsoleNull") // isTerminal needs JDK 22; a wrong guess only costs looks.
  private final boolean terminal = System.console() != null;

  private long shown;

  ProgressLine(PrintWriter out, long total) {
    this.out = out;
    this.total = total;
  }

  @Override
  public void accept(long sent) {
    long step = (terminal ? 100L : 5L) * sent / total;
    if (step > shown) {
      shown = step;
      out.printf(
          Locale.ROOT,
          terminal ? "\r%,d of %,d ticks (%d%%)" : "%,d of %,d ticks (%d%%)%n",
          sent,
          total,
          100L * sent / total);
      out.flush();
    }
  }

  @Override
  public void close() {
    if (terminal && shown > 0) {
      out.println();
    }
  }
}
