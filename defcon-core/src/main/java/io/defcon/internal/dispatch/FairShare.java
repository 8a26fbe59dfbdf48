package io.defcon.internal.dispatch;

import io.defcon.Limit;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Supervisor;
import io.defcon.internal.sandbox.UsageAccount;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tenant that may be holding up one worker. Used on the watchdog's thread.
 *
 * <p>A tenant runs up a debt for each sample that finds it at work while the worker's input hardly
 * moves. The debt drains slowly. Past {@link Limit#WORKER_TIME} the worker is asked to look whether
 * anyone else is waiting, which only it can tell.
 */
final class FairShare implements Supervisor {
  /** A worker that takes an input this often is only busy. */
  private static final long BRISK_NANOS_PER_INPUT = 50_000;

  /** A tenant that takes under one part in this many of the time never has a debt. */
  private static final int FREE_SHARE = 20;

  private static final long LEISURE_AFTER_NANOS = 1_000_000_000;
  private static final long ASK_AGAIN_NANOS = 25_000_000;

  /** Breaking into a callback costs its jar its compiled code, so that is done ever more rarely. */
  private static final int MAX_PATIENCE = 8;

  private final Worker worker;
  private long inputs;

  /** How long it has been watched since it was last brisk. */
  private long slowNanos;

  private long askedAt = System.nanoTime();
  private long state;
  private long inCallbackNanos;
  private int patience = 1;

  FairShare(Worker worker) {
    this.worker = worker;
  }

  @Override
  public boolean hasLeisure() {
    return slowNanos >= LEISURE_AFTER_NANOS;
  }

  @Override
  public @Nullable UsageAccount inTurn() {
    return worker.round().inTurn() instanceof Receiver receiver ? receiver.tenant : null;
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the watchdog writes.
  public void sampled(CallbackSlot slot, @Nullable UsageAccount payer, long nanos, long ownNanos) {
    long taken = worker.input().inbox.taken();
    boolean brisk = (taken - inputs) * BRISK_NANOS_PER_INPUT > nanos;
    inputs = taken;
    slowNanos = brisk ? 0 : slowNanos + nanos;
    long now = slot.state();
    inCallbackNanos = now == state && CallbackSlot.isRunning(now) ? inCallbackNanos + nanos : 0;
    state = now;
    if (payer instanceof Tenant tenant) {
      tenant.busyNanos += nanos;
      if (!brisk && worker.canShed() && tenant.members() != null) {
        charge(tenant, slot, ownNanos);
      }
    }
  }

  private void charge(Tenant tenant, CallbackSlot slot, long nanos) {
    long now = System.nanoTime();
    long allowed = tenant.quota.nanos(Limit.WORKER_TIME);
    long left = tenant.debtNanos == 0 ? 0 : tenant.debtNanos - (now - tenant.debtAt) / FREE_SHARE;
    tenant.debtNanos = Math.min(allowed, Math.max(0, left) + nanos);
    tenant.debtAt = now;
    if (tenant.debtNanos < allowed) {
      patience = left <= 0 ? 1 : patience;
    } else if (now - askedAt >= ASK_AGAIN_NANOS) {
      askedAt = now;
      worker.relocation.suspect(tenant);
      if (inCallbackNanos / patience >= allowed / 2) {
        inCallbackNanos = 0;
        patience = Math.min(2 * patience, MAX_PATIENCE);
        slot.interrupt(state, worker.relocation::lookInCallback);
      }
    }
  }
}
