package io.defcon.cli.run.status;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes Ctrl-C, SIGTERM and SIGHUP while it is open. A shutdown hook would hear of only the first,
 * and could not choose the exit code. The JDK's class for this is exported, but javac warns of it
 * in a way that cannot be suppressed, so it is called by reflection.
 */
public final class StopSignals implements AutoCloseable {
  /** Wrappers such as {@code timeout} send one signal twice, to the process and to its group. */
  private static final long ECHO_NANOS = 150_000_000;

  /** A shell expects 128 and the signal's number. */
  private static final Map<String, Integer> EXIT_CODES =
      Map.of("HUP", 129, "INT", 130, "TERM", 143);

  private final Map<String, Object> earlier = new HashMap<>();
  private final Runnable first;
  private final Runnable later;

  // Guarded by this.
  private int code;
  private long firstAt;

  public StopSignals(Runnable first, Runnable later) {
    this.first = first;
    this.later = later;
    EXIT_CODES.forEach(
        (name, exitCode) -> {
          Consumer<Object> action = signal -> choose(exitCode).run();
          handle(name, handlerOf(action)).ifPresent(before -> earlier.put(name, before));
        });
  }

  private static Object handlerOf(Consumer<Object> action) {
    try {
      MethodType accept = MethodType.methodType(void.class, Object.class);
      return MethodHandleProxies.asInterfaceInstance(
          Class.forName("sun.misc.SignalHandler"),
          MethodHandles.publicLookup()
              .findVirtual(Consumer.class, "accept", accept)
              .bindTo(action));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK lacks the module jdk.unsupported.", e);
    }
  }

  /**
   * Gives the earlier handler, unless the system lacks the signal or the JVM is to leave it alone.
   */
  private static Optional<Object> handle(String name, Object handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      return Optional.ofNullable(
          signal
              .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
              .invoke(null, signal.getConstructor(String.class).newInstance(name), handler));
    } catch (InvocationTargetException e) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK lacks the module jdk.unsupported.", e);
    }
  }

  private synchronized Runnable choose(int exitCode) {
    if (code != 0) {
      return System.nanoTime() - firstAt > ECHO_NANOS ? later : () -> {};
    }
    code = exitCode;
    firstAt = System.nanoTime();
    return first;
  }

  /** What a shell expects of a process that the first signal ended, or 0 if none came. */
  public synchronized int exitCode() {
    return code;
  }

  @Override
  public void close() {
    earlier.forEach(StopSignals::handle);
  }
}
