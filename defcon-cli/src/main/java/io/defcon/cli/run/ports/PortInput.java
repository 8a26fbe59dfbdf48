package io.defcon.cli.run.ports;

import io.defcon.Event;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.lines.EventReader;
import io.defcon.cli.lines.LineReader;
import io.defcon.cli.run.status.RunListener;
import io.defcon.cli.run.status.RunShutdown;
import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.host.Port;
import io.defcon.internal.transfer.EventTransfer;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Publishes the lines of a file or of stdin through one port. */
public final class PortInput {
  private static final long PAUSE_NANOS = 1_000_000;
  private static final long WRITER_POLL_NANOS = 10_000_000;
  private static final long LINE_PATIENCE_NANOS = 1_000_000_000;
  private static final int MAX_REPORTED = 100;

  public final String name;
  public final AtomicLong published = new AtomicLong();
  public final AtomicLong refused = new AtomicLong();

  /** The last line that has been published or refused. */
  public volatile long lastLine;

  public volatile boolean ended;
  private final @Nullable Path file;
  private final InputStream stdin;
  private final RunListener listener;
  private final RunShutdown shutdown;
  private final Location location;

  private final boolean live;

  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile @Nullable InterruptibleInput source;
  private volatile @Nullable LineReader lines;

  public PortInput(
      String name,
      DeploymentSpec.Endpoint endpoint,
      InputStream stdin,
      RunListener listener,
      RunShutdown shutdown) {
    this.name = name;
    this.file = endpoint.path();
    this.stdin = stdin;
    this.listener = listener;
    this.shutdown = shutdown;
    this.location = Location.of(file == null ? "stdin" : file);
    this.live =
        file == null
            ? !(stdin instanceof FileInputStream && Files.isRegularFile(Path.of("/dev/stdin")))
            : !Files.isRegularFile(file);
    if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw endpoint
          .location()
          .error(
              file
                  + (Files.notExists(file) ? " does not exist" : " cannot be read")
                  + "; a path here starts from the deployment file's folder");
    }
  }

  /** Whether it is a pipe or a terminal, whose lines cannot be read again. */
  public boolean isLive() {
    return live;
  }

  /** Whether it ends by itself, unlike a pipe or a terminal. */
  public boolean isPlainFile() {
    return file != null && !live;
  }

  /**
   * Reads to the end, or until the run stops. With {@code forEver}, a named pipe has no end: it
   * stays open between two writers, since closing it could lose what the second has sent.
   */
  public void feed(Port port, EventReader events, BooleanSupplier mustWait, boolean forEver) {

    try (InterruptibleInput in =
        new InterruptibleInput(file == null ? stdin : new FileInputStream(file.toFile()))) {
      source = in;
      if (!shutdown.isStopped()) {
        LineReader reader = new LineReader(location.file(), in, () -> live && shutdown.isStopped());
        lines = reader;
        boolean waitsForWriters = forEver && live && file != null;
        while (publishAll(reader, port, events, mustWait) && waitsForWriters) {
          LockSupport.parkNanos(WRITER_POLL_NANOS);
          reader.resume();
        }
        ended = !shutdown.isStopped();
      }
    } catch (ClosedChannelException e) {
      if (isInLine()) {
        listener.lost(location, 1, "its writer did not finish the line after " + lastLine);
      }
    } catch (IOException e) {
      listener.fail(
          location.error("it cannot be read after line " + lastLine + ": " + Phrases.reasonFor(e)));
    } finally {
      done.complete(null);
    }
  }

  /** False if the run has stopped. */
  private boolean publishAll(
      LineReader reader, Port port, EventReader events, BooleanSupplier mustWait)
      throws IOException {
    while (live || !shutdown.isStopped()) {
      try {
        String line = reader.next();
        if (line == null) {
          break;
        } else if (!line.isBlank()
            && publish(port, events.read(line, reader.location(), port.createEvent()), mustWait)) {
          lastLine = reader.location().line();
          published.incrementAndGet();
        }
      } catch (CommandException bad) {
        lastLine = reader.location().line();
        if (refused.incrementAndGet() <= MAX_REPORTED) {
          listener.fail(bad);
        }
      }
    }
    return !shutdown.isStopped();
  }

  /** False if the run has stopped, and the line is still in its file. */
  private boolean publish(Port port, Event event, BooleanSupplier mustWait) {
    while (mustWait.getAsBoolean() || !port.tryPublish(event)) {
      if (shutdown.isStopped()) {
        if (live) {
          EventTransfer.force(port, event);
        }
        return live;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return true;
  }

  private boolean isInLine() {
    LineReader reader = lines;
    return reader != null && reader.waitsInLine();
  }

  /** Once the run has stopped. Returns when all that has been taken from it is published. */
  public void finish() {
    InterruptibleInput in = source;
    long start = System.nanoTime();
    while (in != null && !done.isDone()) {
      LockSupport.parkNanos(WRITER_POLL_NANOS);
      long waited = System.nanoTime() - start;
      if (in.isWaiting() && waited > 2 * LINE_PATIENCE_NANOS) {
        return; // Only a file's channel gives up a read when it is closed.
      } else if (in.isWaiting() && (!isInLine() || waited > LINE_PATIENCE_NANOS)) {
        close(in);
      }
    }
  }

  private void close(InterruptibleInput in) {
    try {
      in.close();
    } catch (IOException e) {
      listener.fail(location.error("it cannot be closed: " + Phrases.reasonFor(e)));
    }
  }
}
