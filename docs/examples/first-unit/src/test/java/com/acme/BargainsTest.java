package com.acme;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BargainsTest {
  @Test
  void itBuysBelowTheLimitAndOnlyItsOwnerHears() {
    try (Simulation defcon = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      Label acme = Label.secret(defcon.createTag("acme"));
      defcon.deployTrusted("bargains", UnitSpec.of(Bargains.class).input(acme).config("limit", 14));
      List<String> heard = new ArrayList<>();
      Filter buys = Filter.exists("buy");
      defcon.openPort("desk", acme).subscribe(buys, event -> heard.add(event.getString("buy")));
      defcon.openPort("rival", Label.PUBLIC).subscribe(buys, event -> heard.add("a leak"));

      Port feed = defcon.openPort("feed", Label.PUBLIC);
      feed.publish(tick(feed, "BAC", 13.8));
      feed.publish(tick(feed, "AIG", 41.2));
      defcon.run();

      assertEquals(List.of("BAC"), heard);
    }
  }

  private static Event tick(Port feed, String symbol, double price) {
    return feed.createEvent()
        .addPart("type", "tick")
        .addPart("symbol", symbol)
        .addPart("price", price);
  }
}
