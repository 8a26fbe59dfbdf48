package io.defcon.host;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.UUID;

/**
 * A runtime. Thread-safe. Its threads are daemons, so close it before the program ends.
 *
 * <p>A <em>runtime thread</em> is one that runs a unit's callback, a port handler or a tap.
 */
public interface Defcon extends AutoCloseable {
  /** Starts describing a runtime. */
  static Builder builder() {
    return ServiceLoader.load(Builder.class, Defcon.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "defcon-core was repackaged without its META-INF/services. Keep that folder."));
  }

  /** Makes a tag. The name is for the host's reports; no unit can see it. */
  Tag createTag(String name);

  /**
   * The tag that has this identity, in this runtime and in any later one: it prints, hashes and
   * sorts the same in each. The first call names it. Take the identity from {@link
   * UUID#randomUUID}, since a unit that guesses it can recognise the tag.
   */
  Tag createTag(String name, UUID identity);

  /**
   * Deploys a sandboxed unit. Every event that is published after this returns reaches what the
   * unit subscribes to in {@code start}.
   *
   * @throws IllegalArgumentException if the class did not come from a {@code Sandbox}
   */
  UnitHandle deploy(String name, UnitSpec spec);

  /** As {@link #deploy}, for the host's own code: labels apply, isolation does not. */
  UnitHandle deployTrusted(String name, UnitSpec spec);

  /**
   * As {@link #deploy}, for a unit that starts warm: it finds the state in {@code handedOver}.
   *
   * @throws IllegalArgumentException if the {@link Snapshot} does not fit the spec's labels
   */
  UnitHandle deploy(String name, UnitSpec spec, Snapshot from);

  /** The same for the host's own code. */
  UnitHandle deployTrusted(String name, UnitSpec spec, Snapshot from);

  /**
   * Lets any unit start this class with {@link UnitSpec#offered}. A class that did not come from a
   * {@code Sandbox} runs as trusted code, so it must keep no state outside its own object.
   *
   * @throws IllegalArgumentException if another class is offered under this name
   */
  void offer(String name, Class<? extends Unit> type);

  /**
   * The same, with each child or instance starting warm. One whose input label the snapshot's
   * cannot flow to is not started, and the listener hears of a denial. Offer the class again to
   * change the snapshot for later specs.
   */
  void offer(String name, Class<? extends Unit> type, Snapshot from);

  /**
   * Lets units {@linkplain io.defcon.UnitContext#call call} a service, if their output label can
   * flow to {@code request} and {@code reply} can flow to their input label. Unless {@code request}
   * can flow to {@code reply}, the gate's code declassifies or endorses.
   *
   * @return what to cancel to close the gate
   * @throws IllegalArgumentException if a gate of this name is open
   */
  Subscription openGate(String name, Label request, Label reply, Gate gate);

  /**
   * The same for a gate that serves callers of any secrecy, so the request label is only the
   * integrity that it asks for. The host vouches that no call changes what another gets, and that
   * all else which the gate does for a caller has that caller's secrecy.
   */
  Subscription openStatelessGate(String name, Label request, Label reply, Gate gate);

  /**
   * Opens a way in and out that reads and writes at one label. Ports of one name share a worker and
   * an account, and wait together.
   */
  Port openPort(String name, Label label);

  /** Shows the host each matching event and each release of it, whatever the labels. */
  Subscription tap(Filter filter, Tap tap);

  /** As {@link #tap(Filter, Tap)}, with options. */
  Subscription tap(Filter filter, SubscriptionOptions options, Tap tap);

  /**
   * Keeps the latest matching event for each value of a part, as it was published, and gives it to
   * each later subscription of a unit or port that may see that part.
   *
   * <p>The filter sees only what can flow to the key part's label. An event takes another's place
   * only if their keys and labels are equal, so a secret one never displaces a public one. The key
   * must be a simple value, and carry all the {@code endorsers}: without any, every unit can use up
   * {@link Limit#RETAINED_EVENTS}.
   *
   * @return what to cancel to forget them all
   */
  Subscription retain(Filter filter, String keyPart, Tag... endorsers);

  /** The deployments that have not ended, oldest first. */
  List<UnitHandle> deployments();

  /** The totals of all deployments, past ones too. The backlog includes ports' mailboxes. */
  UnitHandle.Counters counters();

  /** What the open ports of each name have used. A gateway's client is {@code gateway/NAME}. */
  Map<String, PortUsage> portUsage();

  /** The name that a tag was created with, by the host or by a unit. */
  String nameOf(Tag tag);

  /**
   * Waits until no event is waiting and no callback is running. Timers that are not due yet do not
   * count, but events that wait for a restart do. A simulation runs its queue.
   *
   * @return false if the time ran out, or the thread was interrupted
   * @throws IllegalStateException on a runtime thread
   */
  boolean awaitIdle(Duration timeout);

  /**
   * Refuses new input, cancels timers, delivers what was accepted and what follows from it, and
   * stops every unit. It goes on for as long as that makes progress. After {@link Limit#DRAIN_TIME}
   * without any, or if the caller is interrupted, the rest is dropped and reported. On a runtime
   * thread this only begins the shutdown.
   */
  @Override
  void close();

  /** Settings for a runtime. Not thread-safe. */
  interface Builder {
    /** The number of worker threads, from 1 (the default) to 256. A simulation has none. */
    Builder workers(int count);

    /** What an idle worker does. */
    Builder waitStrategy(WaitStrategy strategy);

    /** Limits for the runtime, and for each deployment that sets none of its own. */
    Builder limits(Limits limits);

    /** Who hears of failures, denials, limits and log lines. By default they are logged. */
    Builder listener(Listener listener);

    /** Who keeps the audit trail. By default there is none. */
    Builder auditor(Auditor auditor);

    /**
     * Measures each callback's processor time and allocation exactly, in place of sampling them.
     * That costs two calls to the system for each.
     */
    Builder measureUsage();

    /**
     * What a simulation draws tag ids and randomness from; 0 by default. A threaded runtime ignores
     * it and uses a secret random key.
     */
    Builder seed(long seed);

    /** Starts a threaded runtime. */
    Defcon build();

    /** Makes a runtime that runs on its caller's thread, with a clock that begins here. */
    Simulation buildSimulation(Instant start);
  }
}
