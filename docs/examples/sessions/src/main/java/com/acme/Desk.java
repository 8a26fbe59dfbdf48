package com.acme;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.FreezableBytes;
import io.defcon.GateException;
import io.defcon.ManagedUnit;
import io.defcon.SubscriptionOptions;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;

/** Answers each request in an instance of its own, from a file behind a gate. */
public class Desk implements Unit {
  @Override
  public void start(UnitContext context) {
    context.subscribeManaged(
        Filter.exists("currency"),
        SubscriptionOptions.defaults().freshInstances(),
        UnitSpec.of(Session.class));
  }

  /** It lasts for one request. */
  public static class Session implements ManagedUnit {
    private UnitContext context;

    @Override
    public void start(UnitContext context) {
      this.context = context;
    }

    @Override
    public void onEvent(Event request) {
      context.publish(context.createEvent().addPart("rate", rate(request.getString("currency"))));
    }

    private String rate(String currency) {
      try {
        FreezableBytes file = context.call("rates", currency + ".txt", FreezableBytes.class);
        return new String(file.toByteArray(), UTF_8).strip();
      } catch (GateException e) {
        return "none";
      }
    }
  }
}
