package io.defcon.cli.run.ports;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.run.status.RunListener;
import io.defcon.cli.run.status.RunShutdown;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.internal.transfer.BlockingBacklog;
import io.defcon.internal.transfer.EventTransfer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A file or stdout, written on a thread of its own so that no worker waits for it. */
public final class LineOutput {
  /** With more lines of the audit trail waiting than this, all inputs pause. */
  private static final int BEHIND = 4_096;

  /** What it gets at the end of a run in any case. A pipe that has no reader gets no more. */
  private static final long LEAST_PATIENCE_NANOS = 500_000_000;

  private static final long POLL_NANOS = 1_000_000;

  private static final Entry END = new Entry() {};

  /** What waits for the writing thread. */
  private interface Entry {}

  /** A line, and what takes its event out of the runtime's count. */
  private record Line(Supplier<String> text, Runnable countOut) implements Entry {}

  /** A place among the lines. */
  private record Mark(CountDownLatch reached) implements Entry {}

  private final Location location;
  private final boolean ownsStream;
  private final RunShutdown shutdown;
  private final RunListener listener;
  private final Consumer<LineOutput> onBroken;
  private final BlockingQueue<Entry> waiting = new LinkedBlockingQueue<>();
  private final int capacity;
  private final AtomicLong offered = new AtomicLong();
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private final Thread thread;
  private volatile boolean opened;

  /** When it last took a line. */
  private volatile long movedAt = System.nanoTime();

  private volatile boolean broken;

  // Set before any unit starts.
  private boolean isTrail;
  private @Nullable BlockingBacklog backlog;

  /** Adds to the file, or without one writes to {@code stdout}. */
  public LineOutput(
      DeploymentSpec.Endpoint endpoint,
      boolean secret,
      OutputStream stdout,
      int capacity,
      RunListener listener,
      RunShutdown shutdown,
      Consumer<LineOutput> onBroken) {
    Path file = endpoint.path();
    this.location = Location.of(file == null ? "stdout" : file);
    this.ownsStream = file != null;
    this.capacity = capacity;
    this.listener = listener;
    this.onBroken = onBroken;
    this.shutdown = shutdown;
    IOSupplier<OutputStream> opener = file == null ? () -> stdout : opener(endpoint, file, secret);
    thread = new Thread(() -> writeAll(opener), "defcon-output");
    thread.setDaemon(true);
    thread.start();
  }

  /** Opening a pipe waits for its reader, so that is left to the writing thread. */
  private static IOSupplier<OutputStream> opener(
      DeploymentSpec.Endpoint endpoint, Path file, boolean secret) {
    if (Files.isWritable(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
      return () -> LineSink.append(file, secret);
    }
    try {
      OutputStream out = LineSink.append(file, secret);
      return () -> out;
    } catch (IOException e) {
      throw endpoint.location().error(file + " cannot be written: " + Phrases.reasonFor(e));
    }
  }

  /** Says that it holds the audit trail, and so is never cut off. Before any port is connected. */
  public void keepWhole() {
    isTrail = true;
  }

  /** Readies it for a port's events. When that many wait, whatever feeds the port waits. */
  public void connect(Defcon defcon, Port port, int events) {
    if (backlog == null) {
      backlog = EventTransfer.of(defcon).blockingBacklog(events, isTrail ? null : this::cutOff);
    }
    backlog.chargeTo(port);
  }

  /** In a port's inline handler. The line is made on the writing thread. */
  public void add(Event event, Supplier<String> line) {
    offered.incrementAndGet();
    if (!broken) {
      waiting.add(new Line(line, requireNonNull(backlog).add(event)));
    }
    if (broken) {
      dropWaiting();
    }
  }

  /** For the audit trail. It never waits. */
  public void add(Supplier<String> line) {
    offered.incrementAndGet();
    if (!broken && waiting.size() < capacity) {
      waiting.add(new Line(line, () -> {}));
    } else if (dropped.getAndIncrement() == 0 && !broken) {
      listener.fail(
          location.error(
              capacity + " lines are waiting, so new ones are dropped; read them faster"));
    }
  }

  /** Whether the lines so far reach the operating system within that time. */
  public boolean awaitWritten(Duration timeout) {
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

  public boolean isBehind() {
    return isTrail && !broken && waiting.size() > Math.min(BEHIND, capacity / 2);
  }

  public boolean isTrail() {
    return isTrail;
  }

  private void cutOff(String why) {
    giveUp("it is cut off. " + why + " Read it faster, or raise the limit lag-time");
  }

  private void giveUp(String why) {
    broken = true;
    listener.fail(location.error(why));
    dropWaiting();
    onBroken.accept(this);
  }

  private void dropWaiting() {
    for (Entry next = waiting.poll(); next != null; next = waiting.poll()) {
      if (next instanceof Line line) {
        line.countOut.run();
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void writeAll(IOSupplier<OutputStream> opener) {
    try {
      OutputStream out = opener.get();
      opened = true;
      LineSink sink = new LineSink(out, written::addAndGet);
      for (Entry next = waiting.take(); next != END; next = waiting.take()) {
        movedAt = System.nanoTime();
        if (next instanceof Mark mark) {
          sink.flush();
          mark.reached.countDown();
        } else {
          write((Line) next, sink);
          if (waiting.isEmpty()) {
            sink.flush();
          }
        }
      }
      sink.flush();
      if (ownsStream) {
        out.close();
      }
    } catch (IOException | InterruptedException e) {
      giveUp("it cannot be written: " + e.getMessage());
    }
  }

  private void write(Line line, LineSink sink) throws IOException {
    try {
      sink.add(line.text.get());
    } catch (IllegalArgumentException e) {
      listener.fail(location.error(String.valueOf(e.getMessage())));
    } catch (OutOfMemoryError e) {
      dropped.incrementAndGet();
    } finally {
      line.countOut.run();
    }
  }

  /** No more lines come. */
  public void end() {
    waiting.add(END);
  }

  /**
   * Waits for the lines, for as long as the run's ending allows, and reports those that are lost.
   */
  public void finish(long since) {
    while (thread.isAlive() && !broken && !isGivenUp(since)) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    boolean late = thread.isAlive() && !broken;
    broken = true;
    dropWaiting();
    listener.lost(
        location,
        offered.get() - written.get(),
        !late
            ? "their lines were dropped"
            : opened ? "its reader did not take them in time" : "no reader opened it");
  }

  private boolean isGivenUp(long since) {
    long now = System.nanoTime();
    return now - since > LEAST_PATIENCE_NANOS
        && (opened ? shutdown.givesUpAfter(now - movedAt) : shutdown.isDemanded());
  }
}
