package io.defcon.process.internal.parent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.ChildJvmEndedException;
import io.defcon.LimitExceededException;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.child.ChildMain;
import io.defcon.process.internal.wire.ExitStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One process, from its start to the reason for its end. Thread-safe. */
final class ChildProcess {
  private static final int KEPT_OUTPUT = 2_048;
  private static final int MAX_SOCKET_PATH = 100;
  private static final long EXIT_WAIT_MILLIS = 2_000;

  private final ChildSettings settings;

  /** Why the units fail. The first reason stands. */
  final CompletableFuture<RuntimeException> ending = new CompletableFuture<>();

  private volatile @Nullable ProcessHandle process;
  private volatile @Nullable Path socket;
  private volatile String lastOutput = "";

  ChildProcess(ChildSettings settings) {
    this.settings = settings;
  }

  /** The body of the thread that starts the process, and clears up after it. */
  void run() {
    Path folder = null;
    try {
      folder = Files.createTempDirectory("defcon-").toAbsolutePath(); // For its owner alone.
      Path address = folder.resolve(ChildMain.SOCKET);
      if (address.toString().getBytes(UTF_8).length > MAX_SOCKET_PATH) {
        throw new IOException(
            address + " is too long for a socket. Set java.io.tmpdir to a shorter path");
      }
      Process started = ChildCommand.command(settings, folder).start();
      ProcessHandle handle = started.toHandle();
      process = handle;
      socket = address;
      CompletableFuture<?> unused =
          ending.thenRun(
              () -> {
                handle.destroyForcibly();
                remove(address.getParent()); // This JVM may end before this thread wakes.
              });
      watch(started);
    } catch (IOException | RuntimeException e) {
      end("could not be started: " + e.getMessage() + ".");
    } finally {
      end("has ended.");
      remove(folder);
    }
  }

  private void watch(Process started) throws IOException {
    try (InputStream output = started.getInputStream();
        OutputStream lifeline = started.getOutputStream()) {
      lifeline.flush();
      byte[] bytes = new byte[KEPT_OUTPUT];
      for (int count = output.read(bytes); count >= 0; count = output.read(bytes)) {
        String all = lastOutput + new String(bytes, 0, count, UTF_8);
        lastOutput = all.substring(Math.max(0, all.length() - KEPT_OUTPUT));
      }
      int status = started.waitFor();
      if (status == ExitStatus.OUT_OF_MEMORY) {
        endForMemory("ran out of memory");
      } else if (status == ExitStatus.STUCK) {
        endAtLimit(
            "was ended, because one of its units passed a limit inside a call that cannot be stopped.");
      } else {
        end("ended with status " + status + ".");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void remove(@Nullable Path folder) {
    try {
      if (folder != null) {
        Files.deleteIfExists(folder.resolve(ChildMain.SOCKET));
        Files.deleteIfExists(folder);
      }
    } catch (IOException e) {
      // It holds nothing.
    }
  }

  /** Null until the process has been started. */
  @Nullable Path socket() {
    return socket;
  }

  Optional<ProcessHandle> handle() {
    return hasEnded() ? Optional.empty() : Optional.ofNullable(process);
  }

  boolean hasEnded() {
    return ending.isDone();
  }

  /** Kills the process. Takes the predicate of a sentence about it. */
  void end(String what) {
    String said = lastOutput.strip();
    ending.complete(
        new ChildJvmEndedException(
            settings.subject()
                + " "
                + what
                + (said.isEmpty() ? "" : " Its last output: " + TransferAccess.oneLine(said))));
  }

  void endForMemory(String what) {
    endAtLimit(
        what
            + ". Its heap is "
            + settings.heapMib()
            + " MiB. Raise that, or have its units keep less.");
  }

  private void endAtLimit(String what) {
    RuntimeException limit = new LimitExceededException(settings.subject() + " " + what);
    limit.initCause(new ChildJvmEndedException(settings.subject() + " has ended."));
    ending.complete(limit);
  }

  /** Ends the process, since a connection to it has failed, and gives the best reason. */
  RuntimeException failure(IOException problem) {
    if (problem instanceof WireException) {
      end("was killed, because it broke the protocol: " + problem.getMessage() + ".");
    } else if (problem instanceof ChildConnection.NoAnswerException) {
      end(
          "was killed, because it did not answer in time. If it was only slow, raise its patience.");
    } else if (ending.copy().completeOnTimeout(null, EXIT_WAIT_MILLIS, TimeUnit.MILLISECONDS).join()
        == null) {
      end("was killed, because a connection to it failed: " + problem.getMessage() + ".");
    }
    return ending.join();
  }
}
