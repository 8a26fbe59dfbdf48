package io.defcon.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.StatefulUnit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Snapshot;
import io.defcon.host.UnitHandle;
import io.defcon.testing.Mind;
import java.util.function.Supplier;

/** The host's side of gates and snapshots. Nothing that it decides depends on what differs. */
final class Contexts {
  private final World world;
  private final Mind common;
  private final UnitHandle sponge;

  /**
   * Null where the unit gave none, which a secret can decide. Then the label would not fit either.
   */
  private final Snapshot[] slots = new Snapshot[2];

  /** Its state depends on all that it may see. */
  public static class Sponge implements StatefulUnit {
    private final Mind mind = new Mind(0);

    @Override
    public void start(UnitContext context) {
      context.subscribe(Filter.any(), event -> mind.see(event.toString()));
    }

    @Override
    public Object snapshot() {
      return mind.next();
    }
  }

  Contexts(World world, Mind common, Supplier<Label> labels) {
    this.world = world;
    this.common = common;
    this.sponge =
        world.simulation.deployTrusted("sponge", UnitSpec.of(Sponge.class).input(labels.get()));
    world.simulation.openStatelessGate(
        "gate0",
        Label.PUBLIC,
        Label.endorsed(world.endorsement),
        (caller, request) -> (request + " " + caller.outputLabel()).hashCode());
    for (int gate = 1; gate < World.GATES; gate++) {
      Label request = labels.get();
      Mind memory = new Mind(gate);
      world.simulation.openGate(
          "gate" + gate,
          request,
          common.oneIn(4) ? request.join(labels.get()) : request,
          (caller, value) -> {
            memory.see(caller.name() + value);
            if (memory.oneIn(5)) {
              throw new GateException("refused " + memory.next());
            }
            return memory.next();
          });
    }
    offerWarm();
  }

  void offerWarm() {
    settled(() -> world.simulation.offer("warm", Agent.class, sponge.snapshot()));
  }

  void snapshot(UnitHandle unit) {
    int slot = common.below(slots.length);
    slots[slot] = null;
    settled(
        () -> {
          try {
            slots[slot] = unit.snapshot();
          } catch (IllegalStateException e) {
            // It has ended, or it threw.
          }
        });
  }

  /** With one of its own, or another unit's. */
  void rollback(UnitHandle unit) {
    Snapshot snapshot = common.pick(slots);
    settled(
        () -> {
          if (snapshot != null && !catchesMisfit(() -> unit.rollback(snapshot))) {
            world.rollbacks++;
          }
        });
  }

  UnitHandle deploy(String name, UnitSpec spec) {
    Snapshot snapshot = common.pick(slots);
    UnitHandle[] unit = new UnitHandle[1];
    if (snapshot == null
        || catchesMisfit(() -> unit[0] = world.simulation.deployTrusted(name, spec, snapshot))) {
      return world.simulation.deployTrusted(name, spec);
    }
    return unit[0];
  }

  static boolean catchesMisfit(Runnable restore) {
    try {
      restore.run();
      return false;
    } catch (IllegalArgumentException | IllegalStateException e) {
      assertThat(e).hasMessageFindingMatch("cannot flow|the old one goes on");
      return true;
    }
  }

  /** How far the queue runs while the host waits is timing. */
  private void settled(Runnable action) {
    world.simulation.run();
    action.run();
    world.simulation.run();
  }
}
