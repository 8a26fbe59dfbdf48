package cases;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Units for deliveries that a child JVM gets in batches. */
public final class Busy {
  private Busy() {}

  /**
   * Answers each numbered event, and now and then does something that changes which it gets next.
   */
  public static class Fickle implements Unit {
    private UnitContext context;
    private Tag secret;
    private Subscription odd;
    private long state;

    @Override
    public void start(UnitContext c) {
      context = c;
      secret = c.config("secret", Tag.class);
      state = c.config("seed", Long.class);
      c.subscribe(Filter.eq("type", "x"), this::onEvent);
    }

    private void onEvent(Event event) {
      long n = event.getLong("n");
      Tag made = context.createTag("made");
      boolean granted =
          event.has("key") && context.holds(event.get("key", Tag.class), Privilege.ADD);
      say(n + " " + event.partNames() + " " + granted, made);
      state = state * 6_364_136_223_846_793_005L + 1_442_695_040_888_963_407L;
      switch ((int) (state >>> 58)) {
        case 0 -> context.changeInLabel(LabelChange.ADD_SECRECY, secret);
        case 1 -> context.changeInLabel(LabelChange.REMOVE_SECRECY, secret);
        case 2 -> toggle();
        case 3 -> throw new IllegalStateException("on purpose");
        case 4 -> event.addPart("seen", n);
        case 5 -> {
          if (n > context.config("last", Long.class)) {
            context.stop();
          }
        }
        default -> {}
      }
    }

    private void toggle() {
      if (odd == null) {
        odd =
            context.subscribe(
                Filter.parse("odd = TRUE"),
                event -> say("odd " + event.getLong("n"), context.createTag("made")));
      } else {
        odd.cancel();
        odd = null;
      }
    }

    private void say(String text, Tag made) {
      context.publish(
          context
              .createEvent()
              .addPart("said", text)
              .addPart("by", context.config("seed", Long.class))
              .addPart("made", made)
              .attachPrivilegeToPart("made", made, Privilege.ADD));
    }
  }

  /** Waits in a gate of the host's for each event. */
  public static class Waiting implements Unit {
    @Override
    public void start(UnitContext c) {
      c.subscribe(
          Filter.eq("type", "x"), event -> c.call("wait", event.getLong("n"), Object.class));
    }
  }

  /** Passes on the symbol of each price. */
  public static class Quoting implements Unit {
    @Override
    public void start(UnitContext c) {
      c.subscribe(
          Filter.exists("price"),
          event ->
              c.call("seen", event.getString("symbol") + event.getLong("price"), Object.class));
    }
  }
}
