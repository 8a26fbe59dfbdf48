package com.acme;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.ManagedUnit;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;

/** Adds up each client's orders in an instance that can tell only that client. */
public class Exposure implements Unit {
  @Override
  public void start(UnitContext context) {
    context.subscribeManaged(
        Filter.eq("type", "order").and(Filter.ge("price", 10)), UnitSpec.of(PerClient.class));
  }

  /** One runs for each secrecy that orders come with. */
  public static class PerClient implements ManagedUnit {
    private UnitContext context;
    private long shares;

    @Override
    public void start(UnitContext context) {
      this.context = context;
    }

    @Override
    public void onEvent(Event order) {
      shares += order.getLong("quantity");
      context.publish(context.createEvent().addPart("exposure", shares));
    }
  }
}
