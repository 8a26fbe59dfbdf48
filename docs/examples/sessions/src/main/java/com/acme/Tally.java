package com.acme;

import io.defcon.Filter;
import io.defcon.StatefulUnit;
import io.defcon.UnitContext;

/** Counts answers. After a restart it goes on from its last snapshot. */
public class Tally implements StatefulUnit {
  private long answered;

  @Override
  public void start(UnitContext context) {
    answered = context.handedOver(Long.class).orElse(0L);
    context.subscribe(
        Filter.exists("rate"),
        rate -> context.publish(context.createEvent().addPart("answered", ++answered)));
  }

  @Override
  public Object snapshot() {
    return answered;
  }
}
