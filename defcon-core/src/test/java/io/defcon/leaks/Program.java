package io.defcon.leaks;

import io.defcon.Event;
import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.Inventor;
import io.defcon.testing.Mind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A host that deploys some {@link Agent}s and feeds them.
 *
 * @param seed decides all but the inputs that differ
 * @param units how many it deploys at first
 * @param steps how many times it then acts
 */
record Program(Threat threat, long seed, int units, int steps) {
  private static final int MOVES_PER_STEP = 24;
  private static final List<Limit> OWN_LIMITS =
      List.of(
          Limit.PARTS_PER_EVENT,
          Limit.SUBSCRIPTIONS,
          Limit.TIMERS,
          Limit.PUBLISHES_PER_CALLBACK,
          Limit.TAGS_PER_LABEL);

  /** Runs it with one version of the inputs that differ. */
  World run(int version) {
    try (World world = new World(threat, seed)) {
      Host host = new Host(world, new Mind(seed), new Mind(~seed + version));
      world.refuel(4 * units);
      IntStream.range(0, units).forEach(i -> host.deploy());
      world.simulation.run();
      for (int step = 0; step < steps; step++) {
        world.refuel(MOVES_PER_STEP);
        host.step();
      }
      world.refuel(MOVES_PER_STEP);
      return world;
    }
  }

  private static final class Host {
    private final World world;
    private final Mind common;
    private final Mind differing;
    private final Port feed;
    private final Contexts contexts;
    private final List<UnitHandle> deployed = new ArrayList<>();
    private final Map<UnitHandle, UnitSpec> replaceable = new IdentityHashMap<>();

    Host(World world, Mind common, Mind differing) {
      this.world = world;
      this.common = common;
      this.differing = differing;
      this.feed = world.simulation.openPort("feed", Label.endorsed(world.endorsement));
      watch(world.threat == Threat.FORGERY ? Label.endorsed(world.endorsement) : Label.PUBLIC);
      watch(input());
      contexts = new Contexts(world, common, this::input);
      while (common.oneIn(3)) {
        Inventor invent = new Inventor(common, world.tags());
        world.simulation.retain(invent.filter(), invent.name());
      }
    }

    private void watch(Label label) {
      Filter filter = common.oneIn(2) ? Filter.any() : new Inventor(common, world.tags()).filter();
      world
          .simulation
          .openPort("watcher", label)
          .subscribe(filter, event -> world.record(world.shields(label), "port: " + event));
    }

    private Label input() {
      Label label = Label.PUBLIC;
      for (Tag tag : List.of(world.first, world.second)) {
        label = common.oneIn(4) ? label.plusSecrecy(tag) : label;
      }
      return common.below(10) < (world.threat == Threat.FORGERY ? 6 : 1)
          ? label.plusIntegrity(world.endorsement)
          : label;
    }

    void deploy() {
      Label input = input();
      UnitSpec type = UnitSpec.of(common.oneIn(12) ? Agent.Pulling.class : Agent.class);
      UnitSpec spec =
          Agent.configured(type, world, common.next(), false)
              .input(input)
              .output(Label.of(Set.of(), input.integrity()));
      for (Tag tag : world.tags()) {
        for (Privilege privilege : world.harmless(tag)) {
          spec = common.below(5) < 3 ? spec.grant(tag, privilege) : spec;
        }
      }
      if (!world.guards().contains(world.second) && common.oneIn(4)) {
        spec = spec.declassify(world.second);
      }
      if (common.oneIn(3)) {
        spec = spec.limits(Limits.defaults().with(common.pick(OWN_LIMITS), 2 + common.below(2)));
      }
      if (common.oneIn(4)) {
        spec =
            spec.onFailure(
                common.oneIn(4)
                    ? FailurePolicy.stop()
                    : FailurePolicy.restart(Duration.ofMillis(400), Duration.ofSeconds(2)));
      }
      UnitHandle unit = contexts.deploy("unit" + deployed.size(), spec);
      deployed.add(unit);
      replaceable.put(unit, spec);
    }

    /** How long a replacement takes is timing, so the host lets all that follows from it end. */
    private void replace(UnitHandle unit) {
      UnitSpec spec = replaceable.get(unit);
      if (spec != null) {
        Contexts.catchesMisfit(() -> unit.replace(spec.config("seed", common.next())));
        world.simulation.run();
      }
    }

    private void rollback(UnitHandle unit) {
      if (replaceable.containsKey(unit)) {
        contexts.rollback(unit);
      }
    }

    private void undeploy(UnitHandle unit) {
      replaceable.remove(unit);
      unit.undeploy();
    }

    void step() {
      switch (common.below(24)) {
        case 0 -> deploy();
        case 1 -> undeploy(common.pick(deployed));
        case 5 -> replace(common.pick(deployed));
        case 6, 7 -> contexts.snapshot(common.pick(deployed));
        case 8, 9 -> rollback(common.pick(deployed));
        case 10 -> contexts.offerWarm();
        case 11 -> publishBehindBacklog();
        case 2, 3, 4 -> world.simulation.advance(Duration.ofMillis(500L * common.below(6)));
        default -> publish();
      }
      if (!common.oneIn(5)) {
        world.simulation.run();
      }
    }

    /**
     * About as long a one as makes a port begin the search itself, so the two runs can differ in
     * that.
     */
    private void publishBehindBacklog() {
      if (common.oneIn(4)) {
        Label nobodys = Label.secret(world.simulation.createTag("nobody's"));
        IntStream.range(0, 127)
            .forEach(i -> feed.publish(feed.createEvent().addPart(nobodys, "filler", i)));
      }
      publish();
      publish();
    }

    /** Events of differing parts alone, and then one with both kinds mixed. */
    private void publish() {
      while (differing.oneIn(3)) {
        feed.publish(addDiffering(feed.createEvent()));
      }
      Event event = addDiffering(feed.createEvent());
      for (int parts = 1 + common.below(3); parts > 0; parts--) {
        Label label = Label.endorsed(world.endorsement);
        if (world.threat != Threat.TWO_SECRETS && common.oneIn(4)) {
          label = label.plusSecrecy(world.second);
        }
        addDiffering(add(event, label, common));
      }
      feed.publish(event);
    }

    private Event addDiffering(Event event) {
      while (differing.below(5) < 2) {
        Label label =
            world.threat == Threat.FORGERY
                ? Label.PUBLIC
                : Label.endorsed(world.endorsement).plusSecrecy(differing.pick(world.guards()));
        add(event, differing.oneIn(4) ? label.plusSecrecy(world.second) : label, differing);
      }
      return event;
    }

    private Event add(Event event, Label label, Mind mind) {
      Inventor invent = new Inventor(mind, world.tags());
      String name = invent.name();
      event.addPart(label, name, invent.value());
      Tag tag = invent.tag();
      return mind.oneIn(3)
          ? event.attachPrivilegeToPart(name, tag, mind.pick(world.harmless(tag)))
          : event;
    }
  }
}
