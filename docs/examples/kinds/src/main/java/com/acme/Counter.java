package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;
import java.time.Duration;

/** Counts orders, logs the count each second, and passes it to its next version. */
public class Counter implements Unit {
  private long orders;

  @Override
  public void start(UnitContext context) {
    orders = context.handedOver(Long.class).orElse(0L);
    context.subscribe(
        Filter.parse("type = 'order' AND price BETWEEN 10 AND 20"),
        order -> context.handOver(++orders));
    report(context);
  }

  private void report(UnitContext context) {
    context.log(orders + " orders");
    context.schedule(Duration.ofSeconds(1), () -> report(context));
  }
}
