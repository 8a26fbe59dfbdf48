package cases;

import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Task;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** A unit that tells its test what it sees, through a gate. */
public abstract class Case implements Unit {
  protected UnitContext c;

  @Override
  public final void start(UnitContext context) throws Exception {
    c = context;
    begin();
  }

  protected void begin() throws Exception {}

  protected final void see(Object observation) {
    c.call("seen", observation, Object.class);
  }

  protected final void seeRefusal(Task call) {
    try {
      call.run();
      see("allowed");
    } catch (Exception e) {
      see(e.getClass().getName());
    }
  }

  protected static Filter type(String type) {
    return Filter.eq("type", type);
  }

  protected final void on(String type, EventHandler handler) {
    c.subscribe(type(type), handler);
  }

  protected final void publish(String type, int times) {
    for (int n = 0; n < times; n++) {
      c.publish(c.createEvent().addPart("type", type).addPart("n", n));
    }
  }

  protected final String text(String key) {
    return c.config(key, String.class);
  }

  protected final int number(String key) {
    return c.config(key, Integer.class);
  }

  /** Also tells of its end. */
  public abstract static class Mortal extends Case {
    @Override
    public void onStop() {
      see("onStop");
    }
  }
}
