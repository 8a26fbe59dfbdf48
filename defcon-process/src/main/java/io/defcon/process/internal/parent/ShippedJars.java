package io.defcon.process.internal.parent;

import static java.util.Objects.requireNonNull;

import io.defcon.formats.bytes.ValueReferences;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.wire.ExceptionCodec;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.WireMessage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The jars that one child has. A few that no unit uses are kept, for restarts and rollbacks.
 * Thread-safe.
 */
final class ShippedJars {
  private static final int MAX_IDLE = 8;

  private static final class Jar {
    final long number;
    final CompletableFuture<?> shipped;
    int users;

    Jar(long number, CompletableFuture<?> shipped) {
      this.number = number;
      this.shipped = shipped;
    }
  }

  private final Function<RunningChild.ControlTask, CompletableFuture<?>> control;

  /** The least recently used comes first. */
  private final Map<ClassLoader, Jar> jars = new LinkedHashMap<>(16, 0.75f, true);

  private long lastNumber;

  ShippedJars(Function<RunningChild.ControlTask, CompletableFuture<?>> control) {
    this.control = control;
  }

  /** Does not wait. */
  CompletableFuture<?> ship(ClassLoader loader) {
    return find(loader).shipped;
  }

  /** Waits for the jar, and keeps it in the child until {@link #release}. Gives its number. */
  long use(ClassLoader loader) {
    Jar jar;
    synchronized (this) {
      jar = find(loader);
      jar.users++;
    }
    try {
      ChildSupervisor.await(jar.shipped);
    } catch (RuntimeException e) {
      synchronized (this) {
        jar.users--;
      }
      throw e;
    }
    return jar.number;
  }

  synchronized void release(ClassLoader loader) {
    requireNonNull(jars.get(loader)).users--;
  }

  private synchronized Jar find(ClassLoader loader) {
    Jar jar = jars.get(loader);
    if (jar == null || jar.shipped.isCompletedExceptionally()) {
      List<Jar> unused = jars.values().stream().filter(each -> each.users == 0).toList();
      List<Jar> evicted = unused.subList(0, Math.max(0, unused.size() - MAX_IDLE));
      jars.values().removeAll(evicted);
      long number = ++lastNumber;
      List<Long> others = evicted.stream().map(each -> each.number).toList();
      jar = new Jar(number, control.apply(channel -> send(loader, number, others, channel)));
      jars.put(loader, jar);
    }
    return jar;
  }

  private static void send(
      ClassLoader loader, long number, List<Long> evicted, MessageChannel channel)
      throws IOException {
    for (Object piece : JarImage.of(loader)) {
      channel.send(
          MessageKind.PIECE, 0, List.of(TransferAccess.freeze(piece)), ValueReferences.NONE);
    }
    channel.send(MessageKind.LOAD, number, evicted, ValueReferences.NONE);
    WireMessage answer = channel.receive((kind, unit) -> ValueReferences.NONE);
    if (answer.kind() == MessageKind.FAILED) {
      Throwable fault = ExceptionCodec.read(answer);
      throw new IllegalStateException(
          "A child JVM could not load the jar: "
              + TransferAccess.oneLine(fault.toString())
              + ". A shared type must need no other class of the host's.",
          fault);
    } else if (answer.kind() != MessageKind.DONE) {
      throw answer.unexpected();
    }
  }
}
