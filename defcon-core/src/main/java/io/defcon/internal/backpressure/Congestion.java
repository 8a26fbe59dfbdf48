package io.defcon.internal.backpressure;

import io.defcon.Limit;
import io.defcon.internal.message.CauseChain;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.TenantAccount;
import io.defcon.internal.message.WorkerMessage;
import io.defcon.internal.queue.Backlog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who feeds one backlog that is over half full, and whom their waiting would hold up. It learns
 * both from the causes of events. Guarded by its {@link BackPressure}.
 */
final class Congestion {
  /** More answers than this to one input are a flood, and so are this many times its bytes. */
  private static final int FLOOD_EVENTS = 64;

  private static final int FLOOD_GROWTH = 16;
  private static final int FLOOD_FREE_BYTES = 16 << 10;

  /** How far back an event's causes are followed. */
  private static final int MAX_LINKS = 16;

  /** What one deployment has put in for its latest input. */
  private static final class Run {
    @Nullable CauseChain input;
    long events;
    long bytes;
  }

  final Throttle at;
  private final long halfFullAt;

  /** Whether it first filled so slowly that its receiver, and no flood, is the cause. */
  private boolean gradual;

  private final Map<TenantAccount, Run> answers = new HashMap<>();

  /** How many events that no input led to have begun at each deployment. */
  private final Map<TenantAccount, Run> unprompted = new HashMap<>();

  /** Those on the way from an input to here. Waiting is their own affair. */
  private final Set<TenantAccount> upstream = new HashSet<>();

  /** The inputs that feed it and can wait for ever. */
  private final Set<TenantAccount> files = new HashSet<>();

  /** Who gets something from each sender, other than by way of this receiver. */
  private final Map<TenantAccount, Set<TenantAccount>> audiences = new HashMap<>();

  // The rest is about the present time of being full.
  private final Set<TenantAccount> inputs = new HashSet<>();
  private final Set<TenantAccount> flooders = new HashSet<>();

  /** The worker that passes events to it. */
  private @Nullable Object through;

  private long filling;
  private boolean flooded;

  /** What has come other than by a flood, where 1 is the backlog's limit. */
  private double fed;

  private long fullSince;
  private long taken = -1;
  private long takenAt;

  Congestion(Throttle at, long now) {
    this.at = at;
    this.halfFullAt = now;
  }

  /**
   * Notes an event that has joined the backlog. Gives the deployment that floods it, if one does.
   */
  @Nullable TenantAccount arrived(
      TenantAccount receiver, WorkerMessage message, Backlog.Weight weight, long now) {
    upstream.add(receiver);
    upstream.addAll(senders(message));
    TenantAccount input = CauseChain.inputOf(message);
    if (input.patient) {
      files.add(input);
    }
    TenantAccount flooder = flooderOf(message, weight);
    if (!at.backlog.isFull()) {
      return null;
    } else if (filling != at.backlog.fillings()) {
      gradual |= filling == 0 && now - halfFullAt > at.tenant.quota.nanos(Limit.LAG_TIME);
      filling = at.backlog.fillings();
      inputs.clear();
      flooders.clear();
      flooded = false;
      fed = 0;
      fullSince = now;
    }
    through = at.isWorkers ? passingWorker(receiver, message) : receiver.worker();
    flooded |= flooder != null;
    if (flooder == null) {
      feed(weight);
      inputs.add(input);
    }
    return flooder;
  }

  /** The worker that sends to a side worker or to a child JVM's, unless a port does so itself. */
  private static @Nullable Object passingWorker(TenantAccount receiver, WorkerMessage message) {
    TenantAccount sender = message.role().tenant();
    return receiver.isAside()
        ? receiver.home()
        : sender.hasUnits && !receiver.covers(sender) ? sender.home() : null;
  }

  private @Nullable TenantAccount flooderOf(WorkerMessage message, Backlog.Weight weight) {
    TenantAccount publisher = message.role().tenant();
    CauseChain cause = message.cause();
    if (!publisher.hasUnits || (message instanceof Envelope event && !event.isTraced())) {
      return null;
    } else if (cause != null) {
      Run run = answers.computeIfAbsent(publisher, any -> new Run());
      boolean same = run.input == cause.first();
      run.input = cause.first();
      run.events = same ? run.events + 1 : 1;
      run.bytes = (same ? run.bytes : 0) + weight.bytes() + weight.hiddenBytes();
      long asked = Backlog.inHeap(cause.first().writtenBytes);
      if (run.events > FLOOD_EVENTS || run.bytes > FLOOD_GROWTH * asked + FLOOD_FREE_BYTES) {
        return publisher;
      } else if (same) {
        return null;
      }
    }
    TenantAccount input = CauseChain.inputOf(message);
    if (!input.hasUnits) {
      return null;
    }
    Run begun = unprompted.computeIfAbsent(input, any -> new Run());
    begun.bytes += weight.bytes();
    return ++begun.events > FLOOD_EVENTS || begun.bytes > FLOOD_GROWTH * FLOOD_FREE_BYTES
        ? input
        : null;
  }

  /** Counts an event that no flooder's waiting makes up for. */
  void feed(Backlog.Weight weight) {
    fed += at.backlog.loadOf(weight);
  }

  void hold(TenantAccount flooder) {
    flooders.add(flooder);
  }

  /** Notes that some other receiver has been given an event. */
  void delivered(WorkerMessage message, TenantAccount receiver) {
    List<TenantAccount> senders = senders(message);
    // A port that publishes too is one tenant with its handlers, and its events are still input.
    if (!at.tenant.covers(receiver)
        && senders.stream().noneMatch(from -> from.hasUnits && at.tenant.covers(from))) {
      senders.forEach(
          from -> audiences.computeIfAbsent(from, any -> new HashSet<>()).add(receiver));
    }
  }

  private static List<TenantAccount> senders(WorkerMessage message) {
    List<TenantAccount> senders =
        new ArrayList<>(List.of(message.role().tenant(), CauseChain.inputOf(message)));
    for (CauseChain link = message.cause();
        link != null && senders.size() < MAX_LINKS;
        link = link.earlier) {
      senders.add(link.role.tenant());
    }
    return senders;
  }

  private boolean isFull() {
    return at.backlog.isFull() && filling == at.backlog.fillings();
  }

  /** Whether an input, or a deployment's turns, must wait for it. */
  boolean holds(TenantAccount feeder) {
    return isFull()
        && (feeder.hasUnits
            ? flooders.contains(feeder)
            : inputs.contains(feeder) && (!flooded || fed > 1));
  }

  /** Whether a file is too far ahead of a receiver that is at work, full or not. */
  boolean paces(TenantAccount feeder, long now) {
    return files.contains(feeder) && at.lead() >= 1 && !isStalled(now);
  }

  /** Whether a whole worker must wait for it. */
  boolean holdsWorker(Object worker) {
    return worker == through && isFull() && fed > Throttle.OVERFLOW && at.isOverflowing();
  }

  /** Whether a feeder's waiting keeps something from a third party. Without one, anyone's. */
  boolean holdsUpOthers(@Nullable TenantAccount feeder) {
    return audiences.entrySet().stream()
        .filter(audience -> feeder == null || audience.getKey() == feeder)
        .anyMatch(audience -> !upstream.containsAll(audience.getValue()));
  }

  /** Whether it has been full for longer than its receiver is allowed. */
  boolean isOverdue(long now) {
    return now - fullSince > at.tenant.quota.nanos(Limit.LAG_TIME);
  }

  /** Whether its receiver is to blame, though a deployment feeds it. Ask it often. */
  boolean isAtFault(long now) {
    return isStalled(now) || gradual;
  }

  private boolean isStalled(long now) {
    if (taken != at.backlog.taken()) {
      taken = at.backlog.taken();
      takenAt = now;
    }
    return now - takenAt > at.tenant.quota.nanos(Limit.LAG_TIME);
  }

  /** Gives its receiver the whole time again. */
  void excuse(long now) {
    fullSince = now;
  }
}
