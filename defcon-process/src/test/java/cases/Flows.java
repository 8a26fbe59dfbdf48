package cases;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.LabelChange;
import io.defcon.ManagedUnit;
import io.defcon.Privilege;
import io.defcon.StatefulUnit;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import java.util.ArrayList;
import java.util.List;

/** Units for the contract on labels, values and state. */
public final class Flows {
  private Flows() {}

  /** Tells of all that it can see. */
  public static class Reader extends Case {
    @Override
    protected void begin() {
      c.subscribe(Filter.any(), e -> see(e.toString()));
    }
  }

  /** Takes a carried privilege, and uses it to read and to declassify. */
  public static class Climber extends Case {
    @Override
    protected void begin() {
      Tag tag = c.config("tag", Tag.class);
      on(
          "x",
          e -> {
            seeRefusal(() -> c.changeInOutLabel(LabelChange.ADD_SECRECY, tag));
            see(List.of(e.has("key"), e.has("secret"), c.holds(tag, Privilege.ADD)));
            c.changeInOutLabel(LabelChange.ADD_SECRECY, e.get("key", Tag.class));
            c.publish(c.createEvent().addPart("copy", e.getString("secret")));
            seeRefusal(() -> c.changeOutLabel(LabelChange.REMOVE_SECRECY, tag));
          });
    }
  }

  /** Reads each part by name, and tells what each read gave and granted. */
  public static class Lister extends Case {
    @Override
    protected void begin() {
      Tag tag = c.config("tag", Tag.class);
      on(
          "x",
          e -> {
            List<Object> said = new ArrayList<>();
            for (String name : e.partNames()) {
              try {
                said.add(e.get(name, Object.class));
              } catch (IllegalStateException several) {
                said.add("several");
              }
              if (c.holds(tag, Privilege.ADD)) {
                said.add("granted");
                c.dropPrivilege(tag, Privilege.ADD);
              }
            }
            said.add(e.has("hidden"));
            see(said);
          });
    }
  }

  /** Sends back what it gets. */
  public static class Echo extends Case {
    @Override
    protected void begin() {
      c.subscribe(
          Filter.exists("in"),
          e -> c.publish(c.createEvent().addPart("out", e.get("in", Object.class))));
    }
  }

  /** Reads and makes a shared record. */
  public static class Quoting extends Case {
    @Override
    protected void begin() {
      c.subscribe(
          Filter.eq("quote.symbol", "BAC"),
          e -> {
            hosts.Quote quote = e.get("quote", hosts.Quote.class);
            see(new hosts.Quote("AIG", quote.price() + 1, hosts.Quote.Side.SELL, quote.extra()));
          });
    }
  }

  /** Opens a managed subscription. */
  public static class Manager extends Case {
    @Override
    protected void begin() {
      SubscriptionOptions options = SubscriptionOptions.defaults();
      c.subscribeManaged(
          Filter.exists("p"),
          c.config("fresh", Boolean.class) ? options.freshInstances() : options,
          UnitSpec.of(Clerk.class));
    }
  }

  /** Counts its events. */
  public static class Clerk extends Case implements ManagedUnit {
    private int count;

    @Override
    public void onEvent(Event event) {
      see(event.getString("p") + ++count);
    }
  }

  /** Counts events, across snapshots. */
  public static class Tally extends Case implements StatefulUnit {
    private long count;

    @Override
    protected void begin() {
      count = c.handedOver(Long.class).orElse(0L);
      on("x", e -> see(++count));
    }

    @Override
    public Object snapshot() {
      return count;
    }
  }
}
