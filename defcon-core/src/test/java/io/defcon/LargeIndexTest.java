package io.defcon;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A worker reads a large index ahead, both for its inbox and for its own queue. */
class LargeIndexTest extends RuntimeTest {
  @Override
  protected int workers() {
    return 1;
  }

  @Test
  void aBurstReachesJustItsReceiversAmongVeryManySubscriptions() {
    deploy(
        unit(
            c -> {
              for (int i = 0; i < 10_000; i++) {
                int n = i;
                c.subscribe(type("x").and(Filter.eq("id", "id" + n)), e -> seen.add("id" + n));
                c.subscribe(Filter.ge("p", n).and(Filter.lt("p", n + 1)), e -> seen.add(n));
              }
              c.subscribe(
                  type("go"),
                  e ->
                      IntStream.range(0, 500)
                          .forEach(n -> c.publish(c.createEvent().addPart("p", n + 0.5))));
            }));
    List<Object> expected = new ArrayList<>();
    Port port = defcon.openPort("feed", Label.PUBLIC);
    for (int n = 0; n < 500; n++) {
      port.publish(
          port.createEvent()
              .addPart("type", "x")
              .addPart("id", "id" + n)
              .addSecretPart("p", n, red));
      expected.add("id" + n);
    }
    send("go");
    IntStream.range(0, 500).forEach(expected::add);
    assertThat(seen).isEqualTo(expected);
  }
}
