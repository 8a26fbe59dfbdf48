package cases;

import io.defcon.Delivery;
import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Units for the contract on callbacks and order. */
public final class Callbacks {
  private Callbacks() {}

  /** Answers each event of one type with some of another. */
  public static class Relay extends Case {
    @Override
    protected void begin() {
      on(text("from"), e -> publish(text("to"), number("times")));
    }
  }

  /** Asks to stop in the middle of a handler. */
  public static class Stopping extends Case.Mortal {
    @Override
    protected void begin() {
      on(
          "x",
          e -> {
            c.stop();
            publish("after", 1);
            see(e.addPart("note", 1).partNames());
          });
      on("x", e -> see("second subscription"));
    }
  }

  /** Throws from start. */
  public static class Stillborn extends Case.Mortal {
    @Override
    protected void begin() throws IOException {
      on("x", e -> see("failed unit"));
      throw new IOException("start", new ArithmeticException("cause"));
    }
  }

  /** Throws from its handler, after a change. */
  public static class Throwing extends Case {
    @Override
    protected void begin() {
      on(
          "x",
          e -> {
            e.addPart("note", 1);
            throw new AssertionError("handler");
          });
    }
  }

  /** Publishes what it subscribes to. */
  public static class Recurring extends Case {
    @Override
    protected void begin() {
      c.subscribe(
          Filter.lt("n", 3),
          e -> {
            see("in");
            c.publish(c.createEvent().addPart("n", e.getLong("n") + 1));
            see("out");
          });
    }
  }

  /** Counts the events of each type that come in order. */
  public static class Counting extends Case {
    private final Map<String, Long> next = new TreeMap<>();

    @Override
    protected void begin() {
      c.subscribe(
          Filter.exists("n"),
          e -> {
            long due = next.getOrDefault(e.getString("type"), 0L);
            next.put(e.getString("type"), e.getLong("n") == due ? due + 1 : -1);
          });
    }

    @Override
    public void onStop() {
      see(next);
    }
  }

  /** Starts a child, and sends it a fresh tag at once. */
  public static class Parent extends Case {
    @Override
    protected void begin() {
      c.subscribe(
          Filter.eq("for", number("own")),
          e -> {
            Tag reply = c.createTag("reply");
            c.instantiateUnit(UnitSpec.of(Child.class).config("reply", reply));
            c.publish(c.createEvent().addPart("reply", reply));
          });
    }
  }

  /** Waits for its tag. */
  public static class Child extends Case {
    @Override
    protected void begin() {
      Tag own = c.config("reply", Tag.class);
      c.subscribe(Filter.eq("reply", own), e -> see(e.get("reply", Tag.class) == own));
    }
  }

  /** Adds a part to each event, and tells of those that all three have amended. */
  public static class Amending extends Case {
    @Override
    protected void begin() {
      Set<Long> begun = new HashSet<>();
      c.subscribe(Filter.exists("n"), e -> begun.add(e.addPart(text("part"), 1).getLong("n")));
      c.subscribe(
          Filter.parse("a = 1 AND b = 1 AND c = 1"), e -> see(begun.remove(e.getLong("n"))));
    }
  }

  /** Sets two timers, and cancels one. */
  public static class Timing extends Case {
    @Override
    protected void begin() {
      c.schedule(Duration.ofMillis(1), () -> see("cancelled")).cancel();
      c.schedule(Duration.ofMillis(2), () -> see("fired"));
    }
  }

  /** Mixes a handler with getEvent. */
  public static class Pulling extends Case.Mortal implements PullUnit {
    @Override
    protected void begin() {
      seeRefusal(((PullContext) c)::getEvent);
    }

    @Override
    public void run(PullContext pull) throws InterruptedException {
      Subscription pulled = pull.subscribe(type("pull"));
      on("push", e -> seeRefusal(pull::getEvent));
      Delivery first = pull.getEvent();
      see(first.subscription() == pulled);
      first.event().addPart("note", 1);
      pull.getEvent().event().addPart("note", 2);
    }
  }

  /** Swallows the interruption. */
  public static class Stubborn extends Case.Mortal implements PullUnit {
    @Override
    public void run(PullContext pull) {
      while (true) {
        try {
          pull.getEvent();
        } catch (InterruptedException e) {
          see("interrupted");
        }
      }
    }
  }

  /** Throws from run. */
  public static class Broken extends Case implements PullUnit {
    @Override
    public void run(PullContext pull) throws IOException {
      throw new IOException();
    }
  }

  /** Publishes as it stops. */
  public static class Polite extends Relay {
    @Override
    public void onStop() {
      publish("farewell", 1);
    }
  }

  /** Adds half a mebibyte to events that already have that much, by each way of getting it. */
  public static class Bulky extends Case {
    @Override
    protected void begin() {
      String half = "x".repeat(1 << 19);
      on(
          "bulk",
          e -> {
            Event own = c.createEvent().addPart("a", half);
            for (Event event :
                List.of(
                    own, c.cloneEvent(own, Label.PUBLIC), c.createEvent().addVisibleParts(own))) {
              try {
                event.addPart("b", half);
              } catch (LimitExceededException refusal) {
                see(String.join(",", event.addPart("c", 1).partNames()));
              }
            }
          });
    }
  }

  /** Overflows the stack in a regular expression. */
  public static class Matching extends Case {
    @Override
    protected void begin() {
      on(
          "match",
          e -> {
            try {
              see("ab".repeat(e.getLong("n") == 1 ? 500_000 : 5).matches("(a|b)*"));
            } finally {
              see("finally");
            }
          });
    }
  }

  /** Uses up more of some limit with each event. */
  public static class Greedy extends Case {
    @Override
    protected void begin() {
      Event draft = c.createEvent();
      on(
          text("from"),
          e -> {
            switch (c.config("limit", Limit.class)) {
              case SUBSCRIPTIONS -> on("never", never -> {});
              case TIMERS -> c.schedule(Duration.ofDays(1), () -> {});
              case PARTS_PER_EVENT -> draft.addPart("p", 1);
              case TAGS_PER_LABEL -> c.changeOutLabel(LabelChange.ADD_INTEGRITY, c.createTag("t"));
              default -> publish("many", (int) e.getLong("n") + 1);
            }
            see(text("from"));
          });
    }
  }
}
