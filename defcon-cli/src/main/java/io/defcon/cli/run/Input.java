package io.defcon.cli.run;

import io.defcon.Event;
import io.defcon.cli.file.Deployment;
import io.defcon.cli.lines.EventReader;
import io.defcon.cli.lines.LineReader;
import io.defcon.cli.text.Mistake;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
import io.defcon.host.Port;
import io.defcon.internal.border.Border;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Publishes the lines of a file or of stdin through one port. */
final class Input {
  private static final long PAUSE_NANOS = 1_000_000;
  private static final int MAX_REPORTED = 100;

  final String name;
  final AtomicLong published = new AtomicLong();
  final AtomicLong refused = new AtomicLong();

  /** The last line that has been published or refused. */
  volatile long lastLine;

  volatile boolean ended;
  private final @Nullable Path file;
  private final InputStream stdin;
  private final Reports reports;

  Input(String name, Deployment.Endpoint endpoint, InputStream stdin, Reports reports) {
    this.name = name;
    this.file = endpoint.path();
    this.stdin = stdin;
    this.reports = reports;
    if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw endpoint
          .place()
          .mistake(
              file
                  + (Files.notExists(file) ? " does not exist" : " cannot be read")
                  + "; a path here starts from the deployment file's folder");
    }
  }

  /** Whether it ends by itself, unlike a pipe or a terminal. */
  boolean isPlainFile() {
    return file != null && Files.isRegularFile(file);
  }

  /** Reads to the end, or until the valve is shut. */
  void feed(Port port, EventReader events, Valve valve, BooleanSupplier trailBehind) {
    if (isPlainFile()) {
      Border.makePatient(port);
    }
    String source = file == null ? "stdin" : file.toString();
    try (InputStream in = file == null ? stdin : new FileInputStream(file.toFile())) {
      LineReader lines = new LineReader(source, in);
      while (!ended && valve.isOpen()) {
        if (trailBehind.getAsBoolean()) {
          LockSupport.parkNanos(PAUSE_NANOS);
        } else {
          step(lines, port, events, valve);
        }
      }
    } catch (IOException e) {
      reports.fail(
          Place.of(source)
              .mistake("it cannot be read after line " + lastLine + ": " + Words.trouble(e)));
    }
  }

  private void step(LineReader lines, Port port, EventReader events, Valve valve)
      throws IOException {
    try {
      String line = lines.next();
      if (line == null) {
        ended = true;
      } else if (!line.isBlank()) {
        Event event = events.read(line, lines.place(), port.createEvent());
        while (valve.isOpen() && !valve.pass(() -> offer(port, event, lines.place().line()))) {
          LockSupport.parkNanos(PAUSE_NANOS);
        }
      }
    } catch (Mistake bad) {
      lastLine = lines.place().line();
      if (refused.incrementAndGet() <= MAX_REPORTED) {
        reports.fail(bad);
      }
    }
  }

  private boolean offer(Port port, Event event, long line) {
    if (!port.tryPublish(event)) {
      return false;
    }
    lastLine = line;
    published.incrementAndGet();
    return true;
  }
}
