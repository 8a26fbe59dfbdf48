package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.MISADDRESSED;
import static io.defcon.remote.node.Incident.Kind.REPLAYED;
import static io.defcon.remote.node.Incident.Kind.SET_ASIDE;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import hosts.Quote;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.remote.trust.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A receiver is restarted with random faults, and at last with none. */
@org.junit.jupiter.api.Tag("slow")
class ExactlyOnceTest extends NodeTestBase {
  private final List<Long> seen = new CopyOnWriteArrayList<>();
  private final List<Address> formers = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void eachEventComesOnceAndThoseWithoutAFaultOfTheirOwnInOrder(long seed) throws Exception {
    Random random = new Random(seed);
    introduce(a, b);
    a.builder.share(Quote.class, Quote.Side.class);
    restartB(true, false, true);
    List<Long> plain = new ArrayList<>();
    long sent = 0;
    for (int step = 0; step < 80; step++) {
      int choice = random.nextInt(20);
      List<byte[]> records = transport.records(b.address.topic());
      if (choice < 3) {
        restartB(random.nextInt(3) > 0, random.nextBoolean(), random.nextBoolean());
      } else if (choice == 3 && !records.isEmpty()) {
        transport.append(b.address.topic(), records.get(random.nextInt(records.size())));
      } else if (choice == 4) {
        b.address = b.key.address("topic-" + step, NodeHost.FAR);
        a.node.renew(b.address);
      } else {
        long n = ++sent;
        boolean typed = random.nextInt(4) == 0;
        String text = "x".repeat(random.nextInt(3 * MemoryTransport.MAX_RECORD_BYTES));
        Object value = typed ? new Quote("BAC", 1, Quote.Side.BUY, text) : text;
        a.publish(e -> e.addPart("n", n).addPart("value", value));
        plain.addAll(typed ? List.of() : List.of(n));
      }
      formers.add(b.address);
      settle();
    }

    restartB(true, false, true);
    await(() -> b.node.setAside() == 0);
    settle();

    assertThat(seen).hasSize((int) sent).doesNotHaveDuplicates();
    assertThat(seen.stream().filter(plain::contains)).isEqualTo(plain);
    assertThat(b.takeIncidents()).isSubsetOf(MISADDRESSED, EXPIRED, SET_ASIDE, REPLAYED);
  }

  private void restartB(boolean listed, boolean expired, boolean shared) throws Exception {
    b.reset(identity());
    b.builder.setAsideMib(1);
    formers.forEach(b.builder::formerAddress);
    if (listed) {
      b.builder.peer("a", expired ? a.key.address(a.address.topic(), BEGINNING) : a.address);
    }
    if (shared) {
      b.builder.share(Quote.class, Quote.Side.class);
    }
    b.defcon.openPort("out", Label.PUBLIC).subscribe(Filter.any(), e -> seen.add(e.getLong("n")));
    start();
  }
}
