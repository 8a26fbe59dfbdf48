package io.defcon.process.internal.parent;

import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.References;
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
final class Child implements Link {
  /** For starting, loading a jar or collecting garbage, on a busy machine. */
  private static final long ERRAND_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final long CONNECT_PAUSE_NANOS = 5_000_000;
  private static final int MAX_FORGOTTEN_AT_ONCE = 4_096;

  /** An exchange that belongs to no unit. */
  interface Errand {
    void run(Channel channel) throws IOException;
  }

  private record Tenant(Proxy proxy, ClassLoader jar) {}

  final Life life;
  final Jars jars = new Jars(this::errand);
  private final Settings settings;
  private final Ledger ledger;
  private final Sweeper sweeper;
  private final Executor errands;
  private final Deque<Line> idle = new ConcurrentLinkedDeque<>();
  private final Map<Long, Tenant> tenants = new ConcurrentHashMap<>();
  private final Queue<Long> forgotten = new ConcurrentLinkedQueue<>();
  private final AtomicLong lastUnit = new AtomicLong();

  private Child(Settings settings) {
    this.settings = settings;
    this.life = new Life(settings);
    this.ledger = new Ledger(settings.heapBytes());
    this.sweeper = new Sweeper(ledger, life, settings.patience(), this::errand, this::holdingsOf);
    this.errands =
        new ThreadPoolExecutor(
            0,
            1,
            200,
            TimeUnit.MILLISECONDS,
            new LinkedBlockingQueue<>(),
            body -> settings.newThread("errands", body));
  }

  /** Does not wait. */
  static Child start(Settings settings) {
    Child child = new Child(settings);
    CompletableFuture<?> unused = child.life.ending.thenAccept(child::ended);
    settings.newThread("child", child.life::run).start();
    unused = CompletableFuture.runAsync(child::awaitSocket, child.errands);
    return child;
  }

  private void awaitSocket() {
    for (long left = ERRAND_NANOS; left > 0 && !life.hasEnded(); left -= CONNECT_PAUSE_NANOS) {
      try {
        giveBack(borrow());
        return;
      } catch (IOException e) {
        LockSupport.parkNanos(CONNECT_PAUSE_NANOS);
      }
    }
    life.end("did not start within a minute.");
  }

  /** Nothing is deployed in it any more. */
  void close() {
    tenants.clear();
    life.end("was closed.");
  }

  private void ended(RuntimeException cause) {
    closeIdle();
    tenants.values().forEach(tenant -> tenant.proxy.anchor.lose(cause));
  }

  private void closeIdle() {
    for (Line line = idle.poll(); line != null; line = idle.poll()) {
      line.channel.close();
    }
  }

  /** Waits until the child has the class's jar. */
  StandIn admit(Class<?> type, StandInSupport anchor) {
    ClassLoader jar = ChildSite.jarOf(type);
    long jarNumber = jars.use(jar);
    long unit = lastUnit.incrementAndGet();
    Proxy proxy =
        new Proxy(
            this, new Proxy.Address(unit, jarNumber, type), anchor, ledger, settings.patience());
    tenants.put(unit, new Tenant(proxy, jar));
    return proxy;
  }

  private @Nullable Holdings holdingsOf(long unit) {
    Tenant tenant = tenants.get(unit);
    return tenant == null ? null : tenant.proxy.holdings;
  }

  @Override
  public void forget(long unit) {
    Tenant tenant = tenants.remove(unit);
    if (tenant != null) {
      jars.release(tenant.jar);
      forgotten.add(unit);
    }
  }

  @Override
  public Line borrow() throws IOException {
    Path socket = life.socket();
    if (socket == null || life.hasEnded()) {
      throw new EOFException("it is not running");
    }
    Line line = idle.pollFirst();
    if (line == null) {
      return Line.connect(socket, settings.heapMib());
    }
    List<Long> gone = new ArrayList<>(0);
    for (Long unit; gone.size() < MAX_FORGOTTEN_AT_ONCE && (unit = forgotten.poll()) != null; ) {
      gone.add(unit);
    }
    try {
      if (!gone.isEmpty()) {
        line.allow(ERRAND_NANOS, () -> false);
        line.channel.send(Kind.FORGET, 0, gone, References.NONE);
      }
      return line;
    } catch (IOException e) {
      line.channel.close();
      throw e;
    }
  }

  @Override
  public void giveBack(Line line) {
    line.idle();
    idle.addFirst(line);
    if (life.hasEnded()) {
      closeIdle();
    }
  }

  @Override
  public RuntimeException failure(IOException problem) {
    return life.failure(problem);
  }

  @Override
  public void keepUp() {
    sweeper.keepUp();
  }

  private CompletableFuture<?> errand(Errand errand) {
    return CompletableFuture.runAsync(
        () -> {
          Line line = null;
          try {
            line = borrow();
            line.allow(ERRAND_NANOS, () -> false);
            errand.run(line.channel);
            giveBack(line);
            line = null;
          } catch (IOException e) {
            throw failure(e);
          } finally {
            if (line != null) {
              line.channel.close();
            }
          }
        },
        errands);
  }
}
