package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;

/** Passes on all that it can see, and makes up patients to fill a group round a real one. */
public class Researcher implements Unit {
  @Override
  public void start(UnitContext context) {
    context.subscribe(
        Filter.not(Filter.exists("seen")),
        event -> context.publish(context.createEvent().addPart("seen", event.toString())));
    for (int i = 0; i < 4; i++) {
      context.publish(
          context
              .createEvent()
              .addPart("seen", "")
              .addPart("type", "reading")
              .addPart("ward", "south")
              .addPart("patient", "fake-" + i)
              .addPart("pulse", 0));
    }
  }
}
