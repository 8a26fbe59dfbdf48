package cases;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.ManagedUnit;
import io.defcon.Privilege;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.StatefulUnit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Makes random calls of the whole API, each depending on all that it has seen, and logs what it
 * sees.
 */
public class Wanderer implements ManagedUnit, StatefulUnit {
  private static final List<String> NAMES = List.of("a", "a", "b", "c");

  final List<Event> events = new ArrayList<>();
  private final List<Tag> tags = new ArrayList<>();
  private final List<Runnable> cancellers = new ArrayList<>();
  private UnitContext c;
  private Random mind;
  private long generation;
  private int fuel = 60;

  /** The same, taking its events with getEvent. */
  public static class Pulling extends Wanderer implements PullUnit {
    @Override
    public void run(PullContext pull) throws InterruptedException {
      pull.subscribe(Filter.exists("a"));
      while (true) {
        onEvent(pull.getEvent().event());
      }
    }
  }

  @Override
  public void start(UnitContext context) {
    c = context;
    mind = new Random(c.config("seed", Long.class));
    generation = c.config("generation", Long.class);
    for (Object tag : c.config("tags", List.class)) {
      tags.add((Tag) tag);
    }
    see(c.handedOver(Object.class));
    c.subscribe(filter(), this::onEvent);
    act();
  }

  @Override
  public void onEvent(Event event) {
    events.add(event);
    see(event);
    act();
  }

  @Override
  public void onStop() {
    act();
  }

  @Override
  public Object snapshot() {
    return value();
  }

  private void see(Object observation) {
    String text = String.valueOf(observation);
    mind.setSeed(mind.nextLong() + text.hashCode());
    c.log(text);
  }

  private void act() {
    for (int moves = mind.nextInt(10); moves > 0 && fuel-- > 0; moves--) {
      int move = mind.nextInt(36);
      try {
        if (move < 20) {
          onEvents(move, event());
        } else {
          onContext(move - 20);
        }
      } catch (RuntimeException e) {
        see(move + " " + e);
      }
    }
    if (fuel > 0 && mind.nextInt(30) == 0) {
      throw new IllegalStateException("on purpose");
    }
  }

  private void onEvents(int move, Event e) {
    // Each instance has fuel of its own, so none may copy the part that makes more of them.
    switch (generation > 0 && (move == 4 || move == 12) ? 0 : move) {
      case 0, 1 -> e.addPart(name(), value());
      case 2 -> e.addPart(label(), name(), value());
      case 3 -> e.addSecretPart(name(), mind.nextInt(3), pick(tags), pick(tags));
      case 4 -> e.addVisibleParts(event());
      case 5 -> e.delPart(label(), name());
      case 6 -> e.addPart("c", pick(tags)).attachPrivilegeToPart(name(), pick(tags), privilege());
      case 7 -> e.readPart(name()).forEach(part -> see(part + " " + part.label()));
      case 8 -> see(e.partNames() + " " + e.has(name()));
      case 9, 10 -> learn(e.get(name(), Object.class));
      case 11 -> see(mind.nextBoolean() ? e.getLong(name()) : e.getString(name()));
      case 12 -> events.add(c.cloneEvent(e, label()));
      case 13 -> events.add(c.createEvent());
      case 14, 15 -> c.publish(e);
      case 16 -> c.release(e);
      case 17 -> see(e);
      default -> c.publish(c.createEvent().addPart(name(), value()).addPart(label(), name(), 1.5));
    }
  }

  private void onContext(int move) {
    LabelChange change = pick(List.of(LabelChange.values()));
    switch (move) {
      case 0 -> learn(c.createTag("own"));
      case 1 ->
          see(c.inputLabel() + " " + c.outputLabel() + " " + c.holds(pick(tags), privilege()));
      case 2 -> c.dropPrivilege(pick(tags), privilege());
      case 3 -> c.changeOutLabel(change, pick(tags));
      case 4, 5 -> c.changeInOutLabel(change, pick(tags));
      case 6 -> c.changeInLabel(change, pick(tags));
      case 7 -> cancellers.add(c.subscribe(filter(), options(), this::onEvent)::cancel);
      case 8 ->
          cancellers.add(c.schedule(Duration.ofSeconds(mind.nextInt(4) - 1), this::act)::cancel);
      case 9 -> pick(cancellers).run();
      case 10 -> c.instantiateUnit(offspring().input(label()).output(label()));
      case 11 ->
          cancellers.add(
              c.subscribeManaged(filter().and(Filter.exists("fed")), options(), offspring())
                  ::cancel);
      case 12 -> c.handOver(value());
      case 13 -> learn(c.call(mind.nextInt(5) == 0 ? "none" : "echo", value(), Object.class));
      case 14 ->
          see(
              c.now()
                  + " "
                  + Instant.now()
                  + " "
                  + System.nanoTime()
                  + " "
                  + new Random().nextInt());
      default -> {
        if (mind.nextInt(6) == 0) {
          c.stop();
        } else {
          System.out.println(c.config(mind.nextBoolean() ? "seed" : "none", Object.class));
        }
      }
    }
  }

  private void learn(Object value) {
    see(value + " " + value.getClass().getName());
    if (value instanceof Tag tag) {
      see(tags.indexOf(tag));
      tags.add(tag);
    }
  }

  private UnitSpec offspring() {
    if (generation > 0) {
      throw new IllegalStateException("no grandchildren");
    }
    UnitSpec spec =
        UnitSpec.of(mind.nextInt(8) == 0 ? Pulling.class : Wanderer.class)
            .config("seed", mind.nextLong())
            .config("generation", 1L)
            .config("tags", tags);
    return mind.nextBoolean() ? spec.grant(pick(tags), privilege()) : spec;
  }

  private <T> T pick(List<T> items) {
    return items.get(mind.nextInt(items.size()));
  }

  private String name() {
    return pick(NAMES);
  }

  private Privilege privilege() {
    return pick(List.of(Privilege.values()));
  }

  private Event event() {
    if (events.isEmpty()) {
      events.add(c.createEvent());
    }
    return mind.nextInt(3) == 0 ? pick(events) : events.get(events.size() - 1);
  }

  private Label label() {
    Label label = Label.PUBLIC;
    while (mind.nextInt(3) == 0) {
      label =
          mind.nextInt(4) == 0 ? label.plusIntegrity(pick(tags)) : label.plusSecrecy(pick(tags));
    }
    return label;
  }

  private Object value() {
    return switch (mind.nextInt(12)) {
      case 0 -> label();
      case 1, 2 -> pick(tags);
      case 3 -> List.of(value(), value());
      case 4 -> new LinkedHashSet<>(List.of(pick(tags), 'x', pick(tags)));
      case 5 -> Map.of("k", value());
      case 6 -> BigDecimal.valueOf(mind.nextInt(30), 1);
      case 7 -> "x".repeat(mind.nextBoolean() ? 1 : 3_000);
      default -> (long) mind.nextInt(3);
    };
  }

  private Filter filter() {
    return switch (mind.nextInt(10)) {
      case 0 ->
          Filter.parse(
              pick(
                  List.of(
                      "a BETWEEN 1 AND 2",
                      "c LIKE 'x%'",
                      "a + b >= 2",
                      "b IS NULL",
                      "a.k IN (0, 'x')")));
      case 1 -> Filter.not(filter());
      case 2 -> filter().and(filter());
      case 3, 4 -> filter().or(filter());
      case 5 -> Filter.eq(name(), value());
      default -> Filter.exists(name());
    };
  }

  private SubscriptionOptions options() {
    SubscriptionOptions plain = SubscriptionOptions.defaults();
    return switch (mind.nextInt(12)) {
      case 0 -> plain.endorsedBy(pick(tags));
      case 1 -> plain.asPublished();
      case 2 -> plain.conflatedBy(name());
      case 3 -> plain.freshInstances();
      case 4 -> plain.instancesFor(pick(tags));
      default -> plain;
    };
  }
}
