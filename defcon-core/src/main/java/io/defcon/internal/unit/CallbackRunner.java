package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.internal.childjvm.JvmLost;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.index.IndexedReader;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.report.ExceptionCopier;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartment;
import io.defcon.internal.sandbox.Compartments;
import io.defcon.internal.sandbox.Overrun;
import io.defcon.internal.sandbox.RegexOverflow;
import io.defcon.internal.sandbox.StackProbe;
import io.defcon.internal.sandbox.ThreadGivenUp;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.watchdog.Overruns;
import io.defcon.internal.watchdog.UsageMeter;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one unit's callbacks: each is held to its limits, and what it throws is made harmless.
 *
 * <p>A unit's labels, these fields and its life are one object, because a delivery to one of
 * thousands of units costs what it reads from memory.
 */
public abstract class CallbackRunner extends IndexedReader {
  /** Where it runs. A pull unit's thread may read an earlier one, and then only sends to it. */
  public Worker worker;

  final Compartment compartment = new Inside();
  public final Tenant tenant;
  private final @Nullable StackProbe stack;
  public final boolean sandboxed;

  /** Whether the runtime keeps an audit trail. */
  final boolean audited;

  /** Whether its calls have no effect any more. */
  private volatile boolean silenced;

  volatile boolean ended;
  private volatile boolean stopRequested;
  boolean inCallback;

  /** How often it has published in the callback with this number. */
  private int publishes;

  private long publishingIn;

  /** How often it has in all. */
  public long published;

  private StackTraceElement @Nullable [] stoppedAt;

  CallbackRunner(Kind kind, Labels labels, Family family, SenderRole role, Class<?> type) {
    super(kind, labels, family.quota, role.newAuthor());
    this.tenant = family.tenant;
    this.worker = family.worker();
    this.audited = worker.dispatcher().notifier().audits();
    compartment.loader = type.getClassLoader() instanceof UnitLoader jar ? jar : null;
    this.sandboxed = compartment.loader != null;
    this.stack = compartment.loader == null ? null : compartment.loader.stackProbe();
  }

  /** Ends the unit without {@code onStop}. Takes a cause that holds nothing of the unit's. */
  abstract void fail(Throwable cause);

  /** A callback threw. The cause holds nothing of a sandboxed unit's. */
  abstract void noteException(Throwable cause, boolean fatal);

  /** A thread that was stuck in this unit has been left to itself. */
  abstract void threadGivenUp();

  /** Random bits that depend on nothing the unit may not see. */
  abstract long nextSeed();

  /** Gives the host one line of the unit's output. */
  abstract void log(String line);

  public final boolean hasEnded() {
    return ended;
  }

  final void markEnded() {
    silenced = true;
    ended = true;
  }

  protected final void markStopRequested() {
    stopRequested = true;
  }

  public final boolean isStopRequested() {
    return stopRequested;
  }

  final boolean isSilenced() {
    return silenced;
  }

  protected final @Nullable Overrun overrun() {
    return compartment.overrun();
  }

  final Instant now() {
    return worker.dispatcher().clock().now();
  }

  /** See {@link Compartment#reserveStack}. */
  protected final void reserveStack() {
    if (stack != null) {
      stack.reserve();
    }
  }

  /** See {@link StackProbe#reserveLittle}. */
  final void reserveLittleStack() {
    if (stack != null) {
      stack.reserveLittle();
    }
  }

  /** Counts a call of {@code publish}, or throws if the callback has made too many. */
  final void countPublish() {
    long callback = UnitThread.slot().callback();
    publishes = callback == publishingIn ? publishes : 0;
    publishingIn = callback;
    if (publishes >= quota.publishes) {
      throw refuse(Limit.PUBLISHES_PER_CALLBACK);
    }
    publishes++;
    published++;
  }

  @Override
  protected boolean prepareDirectCalls() {
    boolean direct = !tenant.exact && !hasEnded();
    if (direct && compartmentNumber == Compartments.NONE) {
      compartmentNumber = worker.compartments.add(sandboxed ? compartment : null, tenant);
    }
    return direct;
  }

  /**
   * Takes labels that may be higher, as it goes on after a replacement has failed. On the worker.
   */
  public final void resumeAt(Labels labels) {
    Label before = in();
    raise(labels);
    Stream.concat(in().secrecy().stream(), before.integrity().stream())
        .filter(tag -> !before.secrecy().contains(tag) || before.integrity().contains(tag))
        .forEach(tag -> worker.relabel(this, in(), tag));
  }

  /** On the worker that it leaves, or before it starts. */
  public final void moveTo(Worker next) {
    giveNumberBack();
    worker = next;
  }

  /** Lets go of what the sandbox kept, once the unit has ended and is in no callback. */
  final void leaveSandbox() {
    compartment.clear();
    giveNumberBack();
  }

  private void giveNumberBack() {
    if (compartmentNumber != Compartments.NONE) {
      worker.compartments.remove(compartmentNumber);
      compartmentNumber = Compartments.NONE;
    }
  }

  /** Begins a callback. */
  protected final void enter() {
    inCallback = true;
    UnitThread.slot().set(sandboxed ? compartment : null, tenant, quota.frames);
    startMeter();
  }

  /** Ends it. Throws {@link ThreadGivenUp} on a thread that has been replaced. */
  protected final void leave() {
    CallbackSlot slot = UnitThread.slot();
    endMeter(slot);
    slot.set(null, null, 0);
    inCallback = false;
    settle();
  }

  private void settle() {
    compartment.flush();
    failIfOverrun(stoppedAt, "");
    if (hasEnded() && !inCallback) {
      leaveSandbox();
    }
  }

  /** Starts the limits afresh, within a callback that {@link #enter} began. */
  protected final void startMeter() {
    CallbackSlot slot = UnitThread.slot();
    if (tenant.exact) {
      UsageMeter.begin();
    }
    worker.watchdog.watch(slot);
    slot.begin();
  }

  /** Undoes {@link #startMeter}. */
  protected final void stopMeter() {
    endMeter(UnitThread.slot());
    settle();
  }

  private void endMeter(CallbackSlot slot) {
    if (tenant.exact) {
      UsageMeter.end(tenant);
    }
    slot.end();
  }

  private void failIfOverrun(StackTraceElement @Nullable [] where, String remark) {
    Overrun overrun = overrun();
    if (overrun != null && !hasEnded()) {
      String message = Overruns.describe(overrun, quota) + remark;
      limitReached(Overruns.limit(overrun), message);
      fail(Overruns.failure(message, where));
    }
  }

  /** The watchdog. The unit was cut off, and its thread has not come back from some call. */
  protected void stuck(CallbackSlot slot, long state) {
    if (!worker.threads.canChange()) {
      limitReached(
          Overruns.limit(requireNonNull(overrun())),
          "The unit is stuck in one call, which the simulation's one thread must wait for.");
    } else if (slot.giveUp(state)) {
      worker.threads.replace(slot.thread, () -> failAsStuck(slot.thread));
    }
  }

  protected final void failAsStuck(Thread thread) {
    compartmentNumber =
        Compartments.NONE; // That thread still uses it, so no other unit may get it.
    inCallback = false;
    failIfOverrun(
        thread.getStackTrace(),
        " It was stuck in one call, so its thread was given up and runs until that returns.");
    threadGivenUp();
  }

  /** Call it inside the callback, since describing an exception can run the unit's code. */
  protected final void threw(Throwable raw, boolean fatal) {
    try {
      judgeException(raw, fatal);
    } catch (OutOfMemoryError e) {
      // The callback must still end. The host hears of the full heap, if not of this.
      if (!worker.watchdog.heap.ranOutWithout(0) || fatal) {
        throw e;
      }
    }
  }

  private void judgeException(Throwable raw, boolean fatal) {
    Throwable thrown =
        isOthersHeap(raw)
            ? new IllegalStateException(
                "The heap is full, not through this callback, which was cut short.")
            : RegexOverflow.explain(raw);
    if (thrown instanceof JvmLost) {
      noteException(requireNonNull(thrown.getCause()), true);
      return;
    } else if (sandboxed) {
      stoppedAt = Overruns.note(thrown, compartment);
      if (overrun() != null) {
        return;
      }
    }
    Throwable cause = sandboxed ? ExceptionCopier.copyOf(thrown) : thrown;
    if (overrun() == null) {
      // A VirtualMachineError can strike anywhere, so the unit's state is no longer to be relied
      // on.
      noteException(cause, fatal || thrown instanceof VirtualMachineError);
    }
  }

  /** The one that merely allocated last is not to blame. */
  private boolean isOthersHeap(Throwable thrown) {
    return thrown.getClass() == OutOfMemoryError.class
        && worker.watchdog.heap.ranOutWithout(UnitThread.slot().allocatedInCallback());
  }

  /**
   * The unit as the sandbox sees it. A callback that asks nothing of the sandbox never reads it.
   */
  private final class Inside extends Compartment {
    @Override
    protected void onChange() {
      UnitThread.slot().signal();
      if (overrun() != null) {
        silenced = true;
      }
    }

    @Override
    public long allowance(Overrun of) {
      return Overruns.allowance(of, quota);
    }

    @Override
    public void stuck(CallbackSlot slot, long state) {
      CallbackRunner.this.stuck(slot, state);
    }

    @Override
    public Instant now() {
      return CallbackRunner.this.now();
    }

    @Override
    public long nanoTime() {
      return worker.dispatcher().clock().nanos();
    }

    @Override
    public long nextSeed() {
      return CallbackRunner.this.nextSeed();
    }

    @Override
    public void log(String line) {
      CallbackRunner.this.log(line);
    }

    @Override
    public void denied(String message) {
      CallbackRunner.this.denied(message);
    }
  }
}
