package io.defcon.leaks;

import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Simulation;
import io.defcon.host.UnitInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One run of a program: its tags, and a record of all that its units observe. A unit is
 * <em>shielded</em> while the inputs that differ cannot flow to it.
 */
final class World implements Listener, AutoCloseable {
  private static final Map<Long, World> RUNNING = new ConcurrentHashMap<>();
  private static final AtomicLong IDS = new AtomicLong();

  static final int GATES = 3;

  final long id = IDS.incrementAndGet();
  final Threat threat;
  final Simulation simulation;
  final Tag first;
  final Tag second;
  final Tag endorsement;

  /** What shielded units observed, in the order that they did. */
  final List<String> shielded = new ArrayList<>();

  /** A hash of what the others observed. */
  long exposed;

  /** What no call is documented to throw. */
  final List<Throwable> surprises = new ArrayList<>();

  /** What shielded units did without being refused. */
  final Set<Move> moves = EnumSet.noneOf(Move.class);

  int rollbacks;

  /** The effects of a limit that units share are outside the promise. */
  boolean reachedSharedLimit;

  // Two supplies, or running out would itself be a leak.
  private int shieldedFuel;
  private int exposedFuel;

  World(Threat threat, long seed) {
    this.threat = threat;
    simulation = Defcon.builder().listener(this).seed(seed).buildSimulation(Instant.EPOCH);
    simulation.offer("agent", Agent.class);
    first = simulation.createTag("first");
    second = simulation.createTag("second");
    endorsement = simulation.createTag("endorsement");
    RUNNING.put(id, this);
  }

  static World withId(long id) {
    return RUNNING.get(id);
  }

  List<Tag> tags() {
    return List.of(first, second, endorsement);
  }

  /** The tags that stand between the inputs that differ and the shielded units. */
  List<Tag> guards() {
    return switch (threat) {
      case ONE_SECRET -> List.of(first);
      case TWO_SECRETS -> List.of(first, second);
      case FORGERY -> List.of(endorsement);
    };
  }

  boolean shields(Label input) {
    return threat == Threat.FORGERY
        ? input.integrity().contains(endorsement)
        : guards().stream().noneMatch(input.secrecy()::contains);
  }

  /** The change by which a unit leaves the shield. Nobody may make the opposite one. */
  LabelChange exposure() {
    return threat == Threat.FORGERY ? LabelChange.REMOVE_INTEGRITY : LabelChange.ADD_SECRECY;
  }

  /** The privileges that the host may give out, which never let data past a guard. */
  List<Privilege> harmless(Tag tag) {
    if (!guards().contains(tag)) {
      return List.of(Privilege.values());
    }
    return threat == Threat.FORGERY
        ? List.of(Privilege.REMOVE, Privilege.DELEGATE_REMOVE)
        : List.of(Privilege.ADD, Privilege.DELEGATE_ADD);
  }

  void record(boolean isShielded, String observation) {
    if (isShielded) {
      shielded.add(observation);
    } else {
      exposed = 31 * exposed + observation.hashCode();
    }
  }

  /** Every move takes fuel, so every program ends. */
  void refuel(int moves) {
    shieldedFuel = moves;
    exposedFuel = moves;
  }

  boolean takeFuel(boolean isShielded) {
    return (isShielded ? shieldedFuel-- : exposedFuel--) > 0;
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    onException(unit, cause);
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    if (!(exception instanceof Move.Deliberate)) {
      surprises.add(exception);
    }
  }

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {
    reachedSharedLimit |= limit == Limit.MANAGED_SECRECY_SETS;
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {}

  @Override
  public void onLog(UnitInfo unit, String line) {}

  @Override
  public void onSuppressed(String deployment, long reports) {}

  @Override
  public void close() {
    simulation.close();
    RUNNING.remove(id);
  }
}
