package io.defcon.leaks;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.PullUnit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** All that an {@link Agent} can do: the whole of a unit's API. Each has a weight. */
@SuppressWarnings("ImmutableEnumChecker")
enum Move {
  READ_PART(4, Move::readPart),
  READ_NAMES(1, a -> a.see(a.anyEvent().partNames() + " " + a.anyEvent().has(a.invent.name()))),
  GET(2, Move::get),
  CHANGE_VALUE(1, Move::changeValue),
  READ_LABELS(1, Move::readLabels),
  HOLDS(1, a -> a.see(a.context.holds(a.invent.tag(), a.mind.pick(Privilege.values())))),
  CREATE_TAG(1, Move::createTag),
  DROP_PRIVILEGE(1, a -> a.context.dropPrivilege(a.invent.tag(), a.mind.pick(Privilege.values()))),
  CHANGE_IN(1, a -> a.context.changeInLabel(a.mind.pick(LabelChange.values()), a.invent.tag())),
  CHANGE_OUT(1, a -> a.context.changeOutLabel(a.mind.pick(LabelChange.values()), a.invent.tag())),
  CHANGE_BOTH(
      2, a -> a.context.changeInOutLabel(a.mind.pick(LabelChange.values()), a.invent.tag())),
  LEAVE_SHIELD(2, Move::leaveShield),
  CREATE_EVENT(
      2, a -> a.drafts.add(a.context.createEvent().addPart(a.invent.name(), a.invent.value()))),
  CLONE(2, a -> a.drafts.add(a.context.cloneEvent(a.anyEvent(), a.invent.label()))),
  ADD_PART(6, a -> addPart(a, a.anyEvent())),
  WIDEN(1, Move::widen),
  ADD_VISIBLE_PARTS(1, a -> a.draft().addVisibleParts(a.anyEvent())),
  DELETE_PART(4, Move::deletePart),
  ATTACH(2, Move::attach),
  PUBLISH(4, Move::publish),
  PUBLISH_NEW(3, a -> a.context.publish(addPart(a, addPart(a, a.context.createEvent())))),
  RELEASE(1, a -> a.context.release(a.anyEvent())),
  SUBSCRIBE(
      2, a -> a.subscriptions.add(a.context.subscribe(a.invent.filter(), options(a), a::onEvent))),
  SUBSCRIBE_CROWD(1, Move::subscribeCrowd),
  SUBSCRIBE_MANAGED(1, Move::subscribeManaged),
  CANCEL(1, Move::cancel),
  START_CHILD(2, Move::startChild),
  SCHEDULE(
      2, a -> a.timers.add(a.context.schedule(Duration.ofSeconds(a.mind.below(3)), a::onTimer))),
  CALL_GATE(
      3,
      a ->
          a.see(
              a.context.call("gate" + a.mind.below(World.GATES), a.invent.value(), Object.class))),
  HAND_OVER(1, a -> a.context.handOver(a.invent.value())),
  LOG(1, a -> a.context.log(a.anyEvent() + " at " + a.context.now())),
  END(1, Move::end);

  static final List<Move> WEIGHTED =
      Stream.of(values()).flatMap(move -> Collections.nCopies(move.weight, move).stream()).toList();

  final Consumer<Agent> action;
  private final int weight;

  /** What an agent throws out of its callback. */
  static final class Deliberate extends RuntimeException {
    Deliberate() {
      super("on purpose", null, false, false);
    }
  }

  Move(int weight, Consumer<Agent> action) {
    this.weight = weight;
    this.action = action;
  }

  private static void readPart(Agent a) {
    List<Part> versions = a.anyEvent().readPart(a.invent.name());
    a.see(versions.size());
    for (Part part : versions) {
      a.see(part + " " + part.label() + " " + part.hashCode());
      a.invent.learn(part.data());
      a.invent.learn(part.label());
    }
  }

  private static void get(Agent a) {
    Event event = a.anyEvent();
    String name = a.invent.name();
    Object value =
        switch (a.mind.below(5)) {
          case 0 -> event.getLong(name);
          case 1 -> event.getDouble(name);
          case 2 -> event.getString(name);
          default -> event.get(name, Object.class);
        };
    a.see(value);
    a.invent.learn(value);
  }

  /** A value that it has received must refuse; one that it has just made need not. */
  @SuppressWarnings("unchecked")
  private static void changeValue(Agent a) {
    for (Part part : a.anyEvent().readPart(a.invent.name())) {
      if (part.data() instanceof Map<?, ?> map) {
        a.attempt(() -> ((Map<Object, Object>) map).put("k", a.mind.next()));
      } else if (part.data() instanceof Collection<?> items) {
        a.attempt(() -> ((Collection<Object>) items).add(a.mind.next()));
      } else if (part.data() instanceof FreezableBytes bytes) {
        a.attempt(() -> bytes.set(0, (byte) a.mind.next()));
      }
    }
  }

  private static void readLabels(Agent a) {
    a.see(a.context.inputLabel() + " " + a.context.outputLabel());
    a.invent.learn(a.context.inputLabel());
    a.invent.learn(a.context.outputLabel());
  }

  private static void createTag(Agent a) {
    Tag tag = a.context.createTag("own");
    a.see(tag + " " + tag.hashCode());
    a.invent.learn(tag);
  }

  /** It then looks at what it holds, so that all it does next depends on what differs. */
  private static void leaveShield(Agent a) {
    a.context.changeInOutLabel(a.world.exposure(), a.mind.pick(a.world.guards()));
    a.events.forEach(a::see);
  }

  private static Event addPart(Agent a, Event event) {
    String name = a.invent.name();
    return switch (a.mind.below(8)) {
      case 0 -> event.addPart(name, (long) a.mind.below(3));
      case 1 -> event.addPart(a.invent.label(), name, a.mind.below(4) / 2.0);
      case 2 -> event.addSecretPart(name, a.invent.value(), a.invent.tag());
      case 3, 4 -> event.addPart(a.invent.label(), name, a.invent.value());
      default -> event.addPart(name, a.invent.value());
    };
  }

  /** Takes an event past the values, labels and count of parts that it keeps most cheaply. */
  private static void widen(Agent a) {
    Event event = a.anyEvent();
    for (int i = a.mind.oneIn(4) ? 34 : 7; i > 0; i--) {
      Label label = a.mind.oneIn(4) ? a.invent.label() : Label.PUBLIC;
      if (a.mind.oneIn(2)) {
        event.addPart(label, "wide" + i, i);
      } else {
        event.addPart(label, "wide" + i, "x");
      }
    }
  }

  /** Subscriptions that share a key are kept in a row, and called from it. */
  private static void subscribeCrowd(Agent a) {
    Filter key = Filter.eq(a.invent.name(), a.mind.below(3));
    String ranged = a.invent.name();
    for (int i = 0; i < 3; i++) {
      Filter filter = a.mind.oneIn(2) ? key : key.and(Filter.ge(ranged, a.mind.below(4) / 2.0));
      a.subscriptions.add(a.context.subscribe(filter, a::onEvent));
    }
  }

  private static void deletePart(Agent a) {
    Event event = a.anyEvent();
    String name = a.invent.name();
    List<Part> versions = event.readPart(name);
    event.delPart(
        versions.isEmpty() || a.mind.oneIn(3) ? a.invent.label() : a.mind.pick(versions).label(),
        name);
    a.see(event);
  }

  private static void attach(Agent a) {
    String name = a.invent.name();
    Tag tag = a.invent.tag();
    Event event = a.anyEvent();
    if (!a.mind.oneIn(4)) {
      event.addPart(a.invent.label(), name, tag);
    }
    event.attachPrivilegeToPart(name, tag, a.mind.pick(Privilege.values()));
  }

  private static void publish(Agent a) {
    Event event = a.mind.oneIn(10) ? a.anyEvent() : a.draft();
    a.context.publish(event);
    a.drafts.remove(event);
  }

  private static SubscriptionOptions options(Agent a) {
    SubscriptionOptions plain = SubscriptionOptions.defaults();
    return switch (a.mind.below(10)) {
      case 0 -> plain.endorsedBy(a.invent.tag());
      case 1 -> plain.asPublished();
      case 2 -> a instanceof PullUnit ? plain.conflatedBy(a.invent.name()) : plain;
      default -> plain;
    };
  }

  private static void subscribeManaged(Agent a) {
    UnitSpec spec =
        a.offspring(a.mind.oneIn(6) ? UnitSpec.offered("warm") : UnitSpec.of(Agent.class));
    SubscriptionOptions options =
        a.mind.oneIn(6) ? options(a).instancesFor(a.invent.tag()) : options(a);
    if (a.mind.oneIn(4)) {
      options = options.freshInstances();
    } else {
      spec = spec.idleTimeout(Duration.ofSeconds(1 + a.mind.below(4)));
    }
    a.subscriptions.add(a.context.subscribeManaged(a.invent.filter(), options, spec));
  }

  private static void cancel(Agent a) {
    if (!a.timers.isEmpty() && a.mind.oneIn(2)) {
      a.mind.pick(a.timers).cancel();
    } else if (a.subscriptions.size() > 1) {
      a.mind.pick(a.subscriptions).cancel();
    }
  }

  private static void startChild(Agent a) {
    UnitSpec type =
        a.mind.oneIn(20)
            ? UnitSpec.of(Agent.Pulling.class)
            : a.mind.oneIn(2)
                ? UnitSpec.offered(a.mind.oneIn(3) ? "warm" : "agent")
                : UnitSpec.of(Agent.class);
    Label input = a.mind.oneIn(3) ? a.context.inputLabel() : a.invent.label();
    Label output = a.mind.oneIn(3) ? a.context.outputLabel() : a.invent.label();
    a.context.instantiateUnit(a.offspring(type).input(input).output(output));
  }

  private static void end(Agent a) {
    if (!a.mind.oneIn(3)) {
      throw new Deliberate();
    }
    a.context.stop();
  }
}
