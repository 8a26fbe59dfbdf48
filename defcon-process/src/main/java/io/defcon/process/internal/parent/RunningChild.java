package io.defcon.process.internal.parent;

import io.defcon.formats.bytes.ValueReferences;
import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One child JVM: its units, and the connections to it. Thread-safe. */
final class RunningChild implements ChildHandle {
  /** For starting, loading a jar or collecting garbage, on a busy machine. */
  private static final long CONTROL_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final long CONNECT_PAUSE_NANOS = 5_000_000;
  private static final int MAX_FORGOTTEN_AT_ONCE = 4_096;

  /** An exchange that belongs to no unit. */
  interface ControlTask {
    void run(MessageChannel channel) throws IOException;
  }

  private record AdmittedUnit(UnitProxy proxy, ClassLoader jar) {}

  final ChildProcess process;
  final ShippedJars jars = new ShippedJars(this::control);
  private final ChildSettings settings;
  private final MemoryAccount memory;
  private final ReferenceSweeper sweeper;
  private final Executor controlThread;
  private final Deque<ChildConnection> idle = new ConcurrentLinkedDeque<>();
  private final Map<Long, AdmittedUnit> units = new ConcurrentHashMap<>();
  private final Queue<Long> forgotten = new ConcurrentLinkedQueue<>();
  private final AtomicLong lastUnit = new AtomicLong();

  private RunningChild(ChildSettings settings) {
    this.settings = settings;
    this.process = new ChildProcess(settings);
    this.memory = new MemoryAccount(settings.heapBytes());
    this.sweeper =
        new ReferenceSweeper(
            memory, process, settings.patience(), this::control, this::referencesOf);
    this.controlThread =
        new ThreadPoolExecutor(
            0,
            1,
            200,
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            body -> settings.newThread("control", body));
  }

  /** Does not wait. */
  static RunningChild start(ChildSettings settings) {
    RunningChild child = new RunningChild(settings);
    CompletableFuture<?> unused = child.process.ending.thenAccept(child::ended);
    settings.newThread("child", child.process::run).start();
    unused = CompletableFuture.runAsync(child::awaitSocket, child.controlThread);
    return child;
  }

  private void awaitSocket() {
    for (long left = CONTROL_NANOS; left > 0 && !process.hasEnded(); left -= CONNECT_PAUSE_NANOS) {
      try {
        giveBack(borrow());
        return;
      } catch (IOException e) {
        LockSupport.parkNanos(CONNECT_PAUSE_NANOS);
      }
    }
    process.end("did not start within a minute.");
  }

  /** Nothing is deployed in it any more. */
  void close() {
    units.clear();
    process.end("was closed.");
  }

  private void ended(RuntimeException cause) {
    closeIdle();
    units.values().forEach(admitted -> admitted.proxy.anchor.lose(cause));
  }

  private void closeIdle() {
    for (ChildConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
      connection.channel.close();
    }
  }

  /** Waits until the child has the class's jar. */
  StandIn admit(Class<?> type, StandInSupport anchor) {
    ClassLoader jar = ChildSupervisor.jarOf(type);
    long jarNumber = jars.use(jar);
    long unit = lastUnit.incrementAndGet();
    UnitProxy proxy =
        new UnitProxy(
            this, new UnitProxy.UnitId(unit, jarNumber, type), anchor, memory, settings.patience());
    units.put(unit, new AdmittedUnit(proxy, jar));
    return proxy;
  }

  private @Nullable ParentReferences referencesOf(long unit) {
    AdmittedUnit admitted = units.get(unit);
    return admitted == null ? null : admitted.proxy.references;
  }

  @Override
  public void forget(long unit) {
    AdmittedUnit admitted = units.remove(unit);
    if (admitted != null) {
      jars.release(admitted.jar);
      forgotten.add(unit);
    }
  }

  @Override
  public ChildConnection borrow() throws IOException {
    Path socket = process.socket();
    if (socket == null || process.hasEnded()) {
      throw new EOFException("it is not running");
    }
    ChildConnection connection = idle.pollFirst();
    if (connection == null) {
      return ChildConnection.connect(socket, settings.heapMib());
    }
    List<Long> gone = new ArrayList<>(0);
    for (Long unit; gone.size() < MAX_FORGOTTEN_AT_ONCE && (unit = forgotten.poll()) != null; ) {
      gone.add(unit);
    }
    try {
      if (!gone.isEmpty()) {
        connection.allow(CONTROL_NANOS, () -> false);
        connection.channel.send(MessageKind.FORGET, 0, gone, ValueReferences.NONE);
      }
      return connection;
    } catch (IOException e) {
      connection.channel.close();
      throw e;
    }
  }

  @Override
  public void giveBack(ChildConnection connection) {
    connection.idle();
    idle.addFirst(connection);
    if (process.hasEnded()) {
      closeIdle();
    }
  }

  @Override
  public RuntimeException failure(IOException problem) {
    return process.failure(problem);
  }

  @Override
  public void sweepIfDue() {
    sweeper.sweepIfDue();
  }

  private CompletableFuture<?> control(ControlTask task) {
    return CompletableFuture.runAsync(
        () -> {
          ChildConnection connection = null;
          try {
            connection = borrow();
            connection.allow(CONTROL_NANOS, () -> false);
            task.run(connection.channel);
            giveBack(connection);
            connection = null;
          } catch (IOException e) {
            throw failure(e);
          } finally {
            if (connection != null) {
              connection.channel.close();
            }
          }
        },
        controlThread);
  }
}
