package io.defcon.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.cli.file.Deployment;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.internal.border.Border;
import io.defcon.internal.border.Outlet;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file or stdout, written on a thread of its own so that no worker waits for it. */
final class Output implements AutoCloseable {
  /** With more lines of the audit trail waiting than this, all inputs pause. */
  private static final int BEHIND = 4_096;

  @SuppressWarnings("UnnecessaryLambda") // It is known by its identity.
  private static final Supplier<String> END = () -> "";

  /** An event's line, and what takes it out of the runtime's count. */
  private record Counted(Supplier<String> line, Runnable countOut) implements Supplier<String> {
    @Override
    public String get() {
      return line.get();
    }
  }

  /** A place among the lines. */
  private record Mark(CountDownLatch reached) implements Supplier<String> {
    @Override
    public String get() {
      return "";
    }
  }

  private final Place place;
  private final Writer writer;
  private final boolean ownsStream;
  private final Reports reports;
  private final Consumer<Output> onBroken;
  private final BlockingQueue<Supplier<String>> waiting = new LinkedBlockingQueue<>();
  private final int capacity;
  private final AtomicLong dropped = new AtomicLong();
  private final Thread thread = new Thread(this::writeAll, "defcon-output");
  private volatile boolean broken;
  private volatile boolean cutOff;

  // Set before any unit starts.
  private boolean isTrail;
  private @Nullable Outlet outlet;

  /** Adds to the file, or without one writes to {@code stdout}. */
  Output(
      Deployment.Endpoint endpoint,
      boolean secret,
      OutputStream stdout,
      int capacity,
      Reports reports,
      Consumer<Output> onBroken) {
    Path file = endpoint.path();
    this.place = Place.of(file == null ? "stdout" : file);
    this.ownsStream = file != null;
    this.capacity = capacity;
    this.reports = reports;
    this.onBroken = onBroken;
    try {
      writer =
          new BufferedWriter(
              new OutputStreamWriter(file == null ? stdout : append(file, secret), UTF_8));
    } catch (IOException e) {
      throw endpoint.place().mistake(file + " cannot be written: " + Words.trouble(e));
    }
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * A line that a crash cut short must not swallow the next. A new secret file is its owner's
   * alone.
   */
  private static OutputStream append(Path file, boolean secret) throws IOException {
    boolean unfinished = false;
    if (Files.isRegularFile(file) && Files.isReadable(file) && Files.size(file) > 0) {
      try (InputStream in = Files.newInputStream(file)) {
        in.skipNBytes(Files.size(file) - 1);
        unfinished = in.read() != '\n';
      }
    }
    FileAttribute<?>[] mode =
        secret && file.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    OutputStream out =
        Channels.newOutputStream(
            Files.newByteChannel(
                file, Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND), mode));
    if (unfinished) {
      out.write('\n');
    }
    return out;
  }

  /** Says that it holds the audit trail, and so is never cut off. Before any port is connected. */
  void keepWhole() {
    isTrail = true;
  }

  /** Readies it for a port's events. When that many wait, whatever feeds the port waits. */
  void connect(Defcon defcon, Port port, int events) {
    if (outlet == null) {
      outlet = Border.of(defcon).outlet(events, isTrail ? null : this::cutOff);
    }
    outlet.chargeTo(port);
  }

  /** In a port's inline handler. The line is made on the writing thread. */
  void add(Event event, Supplier<String> line) {
    if (!broken) {
      waiting.add(new Counted(line, requireNonNull(outlet).add(event)));
    } else {
      dropped.incrementAndGet();
    }
    if (broken) {
      dropWaiting();
    }
  }

  /** For the audit trail. It never waits. */
  void add(Supplier<String> line) {
    if (!broken && waiting.size() < capacity) {
      waiting.add(line);
    } else if (dropped.getAndIncrement() == 0 && !broken) {
      reports.fail(
          place.mistake(
              capacity + " lines are waiting, so new ones are dropped; read them faster"));
    }
  }

  /** Whether the lines so far reach the operating system within that time. */
  boolean awaitWritten(Duration timeout) {
    Mark mark = new Mark(new CountDownLatch(1));
    waiting.add(mark);
    try {
      return !broken
          && dropped.get() == 0
          && mark.reached.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  boolean isBehind() {
    return isTrail && !broken && waiting.size() > Math.min(BEHIND, capacity / 2);
  }

  boolean isTrail() {
    return isTrail;
  }

  private void cutOff(String why) {
    cutOff = true;
    giveUp("it is cut off. " + why + " Read it faster, or raise the limit lag-time");
  }

  private void giveUp(String why) {
    broken = true;
    reports.fail(place.mistake(why));
    dropWaiting();
    onBroken.accept(this);
  }

  private void dropWaiting() {
    for (Supplier<String> line = waiting.poll(); line != null; line = waiting.poll()) {
      if (line instanceof Counted counted) {
        counted.countOut.run();
        dropped.incrementAndGet();
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void writeAll() {
    try {
      for (Supplier<String> line = waiting.take(); line != END; line = waiting.take()) {
        if (line instanceof Mark mark) {
          writer.flush();
          mark.reached.countDown();
        } else {
          write(line);
          if (waiting.isEmpty()) {
            writer.flush();
          }
        }
      }
      writer.flush();
      if (ownsStream) {
        writer.close();
      }
    } catch (IOException | InterruptedException e) {
      giveUp("it cannot be written: " + e.getMessage());
    }
  }

  private void write(Supplier<String> line) throws IOException {
    try {
      writer.write(line.get() + "\n");
    } catch (IllegalArgumentException e) {
      reports.fail(place.mistake(String.valueOf(e.getMessage())));
    } catch (OutOfMemoryError e) {
      dropped.incrementAndGet();
    } finally {
      if (line instanceof Counted counted) {
        counted.countOut.run();
      }
    }
  }

  /** Returns once every line has been written, unless it has been cut off. */
  @Override
  public void close() {
    waiting.add(END);
    try {
      if (!cutOff) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (dropped.get() > 0) {
      reports.fail(place.mistake(dropped + " lines were dropped"));
    }
  }
}
