package cases;

import io.defcon.Label;
import java.util.ArrayList;
import java.util.List;

/** Units that take too much of something. */
public final class Hogs {
  private Hogs() {}

  /** Fills the heap in its start. */
  public static class Glutton extends Case {
    private final List<Object> kept = new ArrayList<>();

    @Override
    protected void begin() {
      while (true) {
        kept.add(new byte[1 << 20]);
      }
    }
  }

  /** Does the named thing with each event. */
  public static class Hog extends Case {
    private final List<Object> kept = new ArrayList<>();

    @Override
    protected void begin() {
      on(
          "hog",
          e -> {
            switch (text("of")) {
              case "heap" -> kept.add(new byte[4 << 20]);
              case "time" -> spin();
              case "stack" -> recur();
              case "events" -> kept.add(e);
              case "drafts" -> kept.add(c.createEvent().addPart("p", large(1)));
              case "clones" -> kept.add(c.cloneEvent(e, Label.PUBLIC));
              case "tags" -> keepTags();
              case "read" -> e.get("large", Object.class);
              case "garbage" ->
                  c.createEvent().addPart("p", large(1)).addPart("t", c.createTag("t"));
              case "wire" -> seeRefusal(() -> c.createEvent().addPart("p", large(5)));
              case "large" -> seeRefusal(() -> e.getString("large"));
              default -> c.log("unharmed");
            }
          });
    }

    /** One string however often it is asked for, so it costs the unit nothing. */
    private Object large(int mib) {
      if (kept.isEmpty()) {
        kept.add("x".repeat(mib << 20));
      }
      return kept.get(0);
    }

    private void keepTags() {
      for (int i = 0; i < 100; i++) {
        kept.add(c.createTag("t".repeat(8_000)));
      }
    }

    private void spin() {
      while (true) {
        kept.clear();
      }
    }

    private int recur() {
      return recur() + 1;
    }
  }
}
