package cases;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Sends back what it gets. */
public class Echo implements Unit {
  @Override
  public void start(UnitContext c) {
    c.subscribe(
        Filter.exists("in"),
        e -> c.publish(c.createEvent().addPart("out", e.get("in", Object.class))));
  }
}
