package io.defcon.internal.childjvm.inside;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Unit;
import io.defcon.host.Listener;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.report.ExceptionCopier;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartment;
import io.defcon.internal.sandbox.Overrun;
import io.defcon.internal.sandbox.RegexOverflow;
import io.defcon.internal.sandbox.Stop;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.unit.UnitCatalog;
import io.defcon.internal.watchdog.Overruns;
import io.defcon.internal.watchdog.Watchdog;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sandboxed unit in a JVM that has no runtime. It has its own statics and is held to its limits,
 * and knows nothing of labels. Used on the thread that runs its callback.
 */
public final class ChildJvmUnit {
  private static final Watchdog WATCHDOG =
      new Watchdog(
          body -> newThread("watchdog", body), new ListenerNotifier(new Listener() {}, null));

  /** What the sandbox serves the unit from. */
  public interface Surroundings {
    /** The unit's clock. */
    Instant now();

    /** Nanoseconds on a clock that never goes back. */
    long nanoTime();

    /** The unit's next random bits. */
    long nextSeed();

    /** A line that the unit printed. */
    void printed(String line);

    /** Something that the sandbox refused. */
    void denied(String message);

    /** The watchdog. The unit has passed a limit inside one call, which cannot be stopped. */
    void stuck(Limit limit);
  }

  private final Class<?> type;
  private final Quota quota;
  private final Surroundings surroundings;
  private final Compartment inside = new Inside();

  /** Runs none of the unit's code. */
  public ChildJvmUnit(Class<?> type, Limits limits, Surroundings surroundings) {
    this.type = type;
    this.quota = new Quota(limits);
    this.surroundings = surroundings;
    inside.loader = (UnitLoader) requireNonNull(type.getClassLoader());
    Watchdog.prepare();
  }

  /** A daemon thread that is fit for callbacks, not yet started. */
  public static Thread newThread(String name, Runnable body) {
    return new UnitThread(ChildJvmUnit.class, "defcon-" + name, body);
  }

  /** What a callback does. */
  public interface Callback {
    /** Runs the unit's code. */
    void run() throws Throwable;
  }

  /** Runs the unit's constructor, so call it in a callback. */
  public Unit construct() throws Throwable {
    return UnitCatalog.construct(type);
  }

  /**
   * Runs a callback, perhaps within a {@linkplain #pause pause} of another. Gives an inert copy of
   * what it threw; after an overrun, only the trace of that means anything.
   */
  public @Nullable Throwable call(Callback callback) {
    CallbackSlot slot = UnitThread.slot();
    boolean outermost = slot.get() == null;
    if (outermost) {
      slot.set(inside, null, quota.frames);
    }
    resume();
    Throwable outcome = null;
    try {
      try {
        callback.run();
      } finally {
        inside.flush();
      }
    } catch (Throwable e) {
      outcome = inert(RegexOverflow.explain(e));
    }
    slot.end();
    if (outermost) {
      slot.set(null, null, 0);
    }
    return outcome;
  }

  private Throwable inert(Throwable thrown) {
    StackTraceElement[] where = Overruns.note(thrown, inside);
    if (inside.overrun() == null) {
      return ExceptionCopier.copyOf(thrown);
    }
    Throwable trace = new IllegalStateException();
    trace.setStackTrace(where == null ? new StackTraceElement[0] : where);
    return ExceptionCopier.copyOf(trace);
  }

  /** Stops the meter while a pull unit waits. */
  public void pause() {
    inside.flush();
    UnitThread.slot().end();
  }

  /** Starts the limits afresh. */
  public void resume() {
    CallbackSlot slot = UnitThread.slot();
    WATCHDOG.watch(slot);
    slot.begin();
  }

  /** Whether one of the unit's handlers cannot keep its event. */
  public boolean onlyReads(Object handler) {
    return requireNonNull(inside.loader).onlyReads(handler);
  }

  /** The limit that the unit has passed, if any. */
  public @Nullable Limit overrun() {
    Overrun overrun = inside.overrun();
    return overrun == null ? null : Overruns.limit(overrun);
  }

  /**
   * Before each call on the unit's behalf: unwinds it if it has overrun or has too little stack.
   */
  public void check() {
    if (inside.overrun() != null) {
      throw stop();
    }
    inside.reserveStack();
  }

  /** What unwinds the unit's code, whatever that catches. */
  public Error stop() {
    return new Stop();
  }

  /** The same for a unit that is never to run again. */
  public Error abandon() {
    inside.markOverrun(Overrun.CPU);
    return stop();
  }

  private final class Inside extends Compartment {
    @Override
    public long allowance(Overrun of) {
      return Overruns.allowance(of, quota);
    }

    @Override
    public void stuck(CallbackSlot slot, long state) {
      surroundings.stuck(requireNonNull(ChildJvmUnit.this.overrun()));
    }

    @Override
    public Instant now() {
      return surroundings.now();
    }

    @Override
    public long nanoTime() {
      return surroundings.nanoTime();
    }

    @Override
    public long nextSeed() {
      return surroundings.nextSeed();
    }

    @Override
    public void log(String line) {
      surroundings.printed(line);
    }

    @Override
    public void denied(String message) {
      surroundings.denied(message);
    }
  }
}
