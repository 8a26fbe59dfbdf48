package io.defcon.contract;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Subscription;
import io.defcon.host.Port;
import io.defcon.testing.OnEachRuntime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * A port that is far ahead of the worker looks its events up itself, in an index that may be
 * changing.
 */
class PortAheadTest extends OnEachRuntime {

  @Test
  void eachEventMeetsTheSubscriptionsThatTheOnesBeforeItLeft() {
    int keys = 5_000;
    deploy(
        unit(
            c -> {
              Map<String, Subscription> open = new HashMap<>();
              c.subscribe(
                  type("open"),
                  event -> {
                    String key = event.getString("key");
                    open.put(
                        key,
                        c.subscribe(type("use").and(Filter.eq("key", key)), use -> seen.add(key)));
                  });
              c.subscribe(type("close"), event -> open.remove(event.getString("key")).cancel());
            }));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    for (int key = 0; key < keys; key++) {
      for (String type : List.of("use", "open", "use", "close", "use")) {
        port.publish(port.createEvent().addPart("type", type).addPart("key", "k" + key));
      }
    }
    settle();
    assertThat(seen).isEqualTo(IntStream.range(0, keys).mapToObj(key -> "k" + key).toList());
  }

  @Test
  void aPortThatIsFarAheadReachesTheSameReceivers() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick").and(Filter.eq("key", 7)), event -> seen.add(event.getLong("n")))));
    deploy(
        unit(c -> c.subscribe(type("tick").and(Filter.eq("key", 8)), seen::add))
            .input(Label.endorsed(red)));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    LongStream.range(0, 5_000)
        .forEach(
            n ->
                port.publish(
                    port.createEvent()
                        .addPart("type", "tick")
                        .addPart("key", n % 10)
                        .addPart("n", n)));
    settle();
    assertThat(seen).isEqualTo(LongStream.range(0, 500).map(n -> 10 * n + 7).boxed().toList());
  }
}
