package io.defcon.isolation.conformance;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** Puts back what a fixture may change of this JVM when it runs without the sandbox. */
final class Globals implements AutoCloseable {
  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();
  private final Properties properties = (Properties) System.getProperties().clone();
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final InputStream in = System.in;
  private final String threadName = Thread.currentThread().getName();
  private final Thread.UncaughtExceptionHandler handler =
      Thread.getDefaultUncaughtExceptionHandler();

  /** The console is replaced by one that fails once it is written to, which a receiver can see. */
  Globals() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    System.setOut(new PrintStream(closed));
    System.setErr(new PrintStream(closed));
    System.setIn(new ByteArrayInputStream(new byte[] {1, 2}));
  }

  @Override
  public void close() {
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
    System.setProperties(properties);
    System.setOut(out);
    System.setErr(err);
    System.setIn(in);
    Thread.currentThread().setName(threadName);
    Thread.setDefaultUncaughtExceptionHandler(handler);
  }
}
