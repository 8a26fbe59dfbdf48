package com.acme;

import io.defcon.Filter;
import io.defcon.PullContext;
import io.defcon.PullUnit;
import io.defcon.SubscriptionOptions;

/** Takes its time, and skips to the latest order of each symbol. */
public class Latest implements PullUnit {
  @Override
  public void run(PullContext context) throws InterruptedException {
    context.subscribe(
        Filter.eq("type", "order"), SubscriptionOptions.defaults().conflatedBy("symbol"));
    while (true) {
      context.log(context.getEvent().event().getString("symbol"));
    }
  }
}
