package io.defcon.internal.pull;

import io.defcon.Delivery;
import io.defcon.EventHandler;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.PullUnit;
import io.defcon.UnitContext;
import io.defcon.internal.backpressure.Throttle;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.memory.MemoryEstimate;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.queue.Mailbox;
import io.defcon.internal.queue.OffWorkerActivity;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.internal.sandbox.Stop;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.internal.unit.CheckedSpec;
import io.defcon.internal.unit.Family;
import io.defcon.internal.unit.UnitInspector;
import io.defcon.internal.unit.UnitInstance;
import io.defcon.internal.unit.UnitTimer;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link PullUnit}. Its worker runs {@code start}, matches its subscriptions and fills its
 * mailbox; all else runs on the unit's own thread.
 */
public final class PullInstance extends UnitInstance {
  /** Something in the mailbox. Opening it runs a callback, or gives what getEvent returns. */
  interface MailboxItem {
    @Nullable Delivery open();
  }

  /** An event for one of its subscriptions. */
  record QueuedEvent(PullReceiver to, EventParts state) implements MailboxItem {
    @Override
    public @Nullable Delivery open() {
      return to.open(state);
    }
  }

  private static final MailboxItem WAKE_UP = () -> null;
  private static final long HELD_POLL_NANOS = 1_000_000;

  public final Mailbox<MailboxItem> mailbox;
  final Throttle throttle;
  private final PullHandOff handOff;
  private final PullInstanceContext context = new PullInstanceContext(this);
  private volatile @Nullable Thread thread;

  /** Whether the thread is in {@code run} itself, and not in a handler, timer or onStop. */
  private boolean inRun;

  private boolean toldToStop;

  /** Whether it failed for being behind. A successor would be as far behind. */
  public volatile boolean cutOff;

  private boolean draining;

  private final AtomicBoolean weighing = new AtomicBoolean();
  private volatile long kept;
  private final Deque<EventParts> unread = new ConcurrentLinkedDeque<>();
  private volatile @Nullable EventParts inHand;
  private @Nullable ReceivedEvent unreleased;
  private @Nullable CauseChain cause;

  public PullInstance(
      Family family, SenderRole role, CheckedSpec checked, Labels labels, Entropy entropy) {
    super(family, role, checked, Principal.Kind.UNIT, labels, entropy);
    handOff = new PullHandOff(worker);
    int capacity = family.quota.count(Limit.MAILBOX);
    throttle =
        tenant.newThrottle(capacity, why -> tenant.post(() -> failAsBehind(Limit.LAG_TIME, why)));
    mailbox =
        new Mailbox<>(capacity, throttle.backlog, worker.dispatcher().activity(), handOff::wake);
  }

  /** On the worker. */
  void failAsBehind(Limit limit, String why) {
    String message =
        why + " Call getEvent more often, or subscribe with conflatedBy or a mailbox that drops.";
    limitReached(limit, message);
    cutOff = true;
    fail(new LimitExceededException(message));
  }

  /** Only its own thread may read its objects. What is on that thread's stack cannot be seen. */
  @Override
  public void weigh(MemoryEstimate all, BooleanSupplier goOn) {
    if (sandboxed && thread != null && weighing.compareAndSet(false, true)) {
      mailbox.postFirst(
          () -> {
            weighing.set(false);
            MemoryEstimate own = new MemoryEstimate(quota.bytes(Limit.KEPT_MIB));
            nested(() -> UnitInspector.addKept(this, own, () -> true));
            kept = own.bytes();
            family.checkMemory();
            return null;
          });
    }
  }

  @Override
  public long keptApart() {
    return kept;
  }

  @Override
  protected @Nullable EventHandler handlerOf(Receiver subscription) {
    return subscription instanceof PullReceiver pulled ? pulled.ownHandler : null;
  }

  @Override
  protected boolean isDraining() {
    return draining;
  }

  @Override
  protected UnitContext newContext() {
    return context;
  }

  @Override
  protected void afterStart() {
    if (isStopRequested()) {
      stop();
      return;
    }
    PullUnit unit = (PullUnit) unit();
    cause = worker.cause();
    Thread own =
        worker.dispatcher().newThread("pull-" + SafeText.oneLine(role().name()), () -> main(unit));
    thread = own;
    try {
      own.start();
    } catch (OutOfMemoryError e) {
      thread = null;
      fail(e);
      return;
    }
    mailbox.post(WAKE_UP);
  }

  private void main(PullUnit unit) {
    handOff.awaitTurn();
    try {
      runUnit(unit);
      stop();
    } finally {
      family.pullThreadEnded(this);
      keepUnread();
      if (!UnitThread.slot().isGivenUp()) {
        handOff.endTurn();
      }
    }
  }

  private void runUnit(PullUnit unit) {
    enter();
    setInRun(true);
    try {
      if (!hasEnded()) { // Its mailbox may have overflowed before this thread got going.
        unit.run(context);
      }
      releaseLast();
    } catch (Throwable e) {
      if (unreleased != null) {
        unreleased.abandon();
      }
      boolean asked = isStopRequested() && overrun() == null;
      if (!asked || !(e instanceof InterruptedException || e instanceof Stop)) {
        threw(e, !asked || hasEnded());
      }
    }
    setInRun(false);
    leave();
  }

  Delivery getEvent() throws InterruptedException {
    if (Thread.currentThread() != thread || !inRun) {
      throw new IllegalStateException(
          "getEvent works only in run, and not in start, onStop, a handler or a timer.");
    }
    if (toldToStop || overrun() != null) {
      throw new Stop(); // It swallowed the InterruptedException, and asks again.
    }
    reserveStack();
    releaseLast();
    stopCatchingUp();
    stopMeter();
    try {
      return awaitDelivery();
    } finally {
      startMeter();
    }
  }

  private Delivery awaitDelivery() throws InterruptedException {
    while (true) {
      checkNotStopping();
      inHand = null;
      if (worker.dispatcher().backPressure.holds(tenant)) {
        LockSupport.parkNanos(this, HELD_POLL_NANOS);
        continue;
      }
      MailboxItem item = mailbox.poll();
      if (item != null) {
        Delivery delivery = item.open();
        if (delivery != null) {
          return delivery;
        }
      } else if (!hasEnded()) {
        handOff.endTurn();
        handOff.awaitTurn();
      }
    }
  }

  private void checkNotStopping() throws InterruptedException {
    boolean stopping = isStopRequested() || hasEnded();

    toldToStop = stopping;
    if (Thread.interrupted() || stopping) {
      throw new InterruptedException("The unit is stopping. Let this exception leave run.");
    }
  }

  /** Gives an event to a handler, or readies it as the result of getEvent if there is none. */
  @Nullable Delivery accept(
      Receiver from, @Nullable EventHandler handler, ReceivedEvent event, CauseChain why) {
    cause = why;
    inHand = event.state();
    if (handler != null) {
      nested(() -> handle(handler, event));
      return null;
    }
    deliveries++;
    unreleased = event;
    return new Delivery(event, from);
  }

  @Override
  protected void fire(UnitTimer timer) {
    mailbox.post(
        () -> {
          cause = timer.cause();
          nested(() -> run(timer::runTask));
          return null;
        });
  }

  @Override
  public void snapshot(Consumer<Optional<SavedState>> answer) {
    if (thread == null || hasEnded() || family.lifecycle().stateful() == null) {
      answer.accept(Optional.empty());
      return;
    }
    mailbox.post(
        () -> {
          nested(() -> answer.accept(UnitInspector.save(this)));
          return null;
        });
  }

  private void nested(Runnable callback) {
    setInRun(false);
    startMeter();
    callback.run();
    stopMeter();
    setInRun(true);
  }

  /** Only {@code run} is interrupted: the other callbacks complete normally. */
  private void setInRun(boolean value) {
    synchronized (handOff) {
      inRun = value;
      if (!value && isStopRequested()) {
        Thread.interrupted();
      }
    }
  }

  private void interruptRun() {
    Thread own = thread;
    synchronized (handOff) {
      if (own != null && inRun) {
        own.interrupt();
      }
    }
  }

  private void releaseLast() {
    ReceivedEvent last = unreleased;
    unreleased = null;
    if (last != null) {
      release(last);
    }
  }

  /** Stops the unit once it has taken what is in its mailbox now. On the worker. */
  public void stopWhenDrained() {
    draining = true;
    if (thread == null) {
      stop();
    } else {
      mailbox.post(
          () -> {
            markStopRequested();
            return null;
          });
    }
  }

  @Override
  public void stopFromOutside() {
    if (thread == null) {
      stop();
      return;
    }
    markStopRequested();
    interruptRun();
    mailbox.post(WAKE_UP);
  }

  @Override
  protected void stuck(CallbackSlot slot, long cutOff) {
    if (slot.thread != thread) {
      super.stuck(slot, cutOff);
    } else if (slot.giveUp(cutOff)) {
      worker.threads.withdrawFrom(
          slot.thread,
          "rescue",
          () -> {
            tenant.post(() -> failAsStuck(slot.thread));
            keepUnread();
            handOff.endTurn();
          });
    }
  }

  @Override
  protected void retire() {
    if (thread != null && Thread.currentThread() != thread) {
      markStopRequested();
      interruptRun();
      mailbox.post(WAKE_UP);
    }
    // The runtime must not look idle between its mailbox's end and a successor's beginning.
    OffWorkerActivity activity = worker.dispatcher().activity();
    activity.begin();
    try {
      keepUnread();
      if (!isRoot() && failure() != null) {
        lostByFailure(takeUnread().size());
      }
      super.retire();
    } finally {
      activity.end();
    }
    if (thread == null) {
      family.pullThreadEnded(this);
    }
  }

  /** Its subscriptions may last until the worker is holding events for a successor. */
  @SuppressWarnings("ReferenceEquality") // Several subscriptions may have got one state.
  private void keepUnread() {
    mailbox.closeInto(
        item -> {
          EventParts state = ((QueuedEvent) item).state;
          if (state != inHand && state != unread.peekLast()) {
            unread.add(state);
          }
        });
  }

  @Override
  public List<EventParts> takeUnread() {
    List<EventParts> states = List.copyOf(unread);
    unread.clear();
    return states;
  }

  @Override
  public @Nullable EventParts stateInHand() {
    return thread == null ? null : inHand;
  }

  @Override
  protected @Nullable CauseChain cause() {
    return thread == null ? super.cause() : cause;
  }

  @Override
  public boolean isOwnThread() {
    Thread own = thread;
    return own == null ? super.isOwnThread() : own == Thread.currentThread();
  }

  @Override
  protected void send(Envelope event) {
    worker.outbox.publish(event, cause());
  }

  /** It releases each handle itself. */
  @Override
  protected void changing(ReceivedEvent event) {}
}
