package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A peer can seal whatever it likes. */
@Tag("slow")
class HostilePeerTest extends NodeTestBase {
  @Test
  void contentsWithBytesChangedAreRefusedOrBelievedNoFurtherThanTheSenderIs() {
    byte[] seed = RecordFuzzer.seed();
    RecordFuzzer.fuzzerTestOneInput(seed);
    assertThat(RecordFuzzer.ADMITTED).hasValue(2);
    Random random = new Random(1);
    for (int round = 0; round < 5_000; round++) {
      byte[] changed = seed.clone();
      for (int edits = random.nextInt(3); edits >= 0; edits--) {
        changed[random.nextInt(seed.length)] = (byte) random.nextInt(round % 2 == 0 ? 8 : 256);
      }
      RecordFuzzer.fuzzerTestOneInput(changed);
    }
    assertThat(RecordFuzzer.ADMITTED).hasValueGreaterThan(100);
  }

  @Test
  void smallEventsWithHugeNamesAreNotAllRemembered() throws Exception {
    join(a, b);
    List<WeakReference<String>> names = new CopyOnWriteArrayList<>();
    b.defcon
        .openPort("names", Label.PUBLIC)
        .subscribe(
            Filter.any(),
            SubscriptionOptions.defaults().inline(),
            e -> names.add(new WeakReference<>(e.partNames().get(0))));
    start();
    for (int n = 0; n < 1_000; n++) {
      String name = n + "x".repeat(90_000);
      a.publish(e -> e.addPart(name, 1));
    }
    settle();
    assertThat(names).hasSize(1_000);
    await(
        () -> {
          System.gc();
          return names.get(0).get() == null;
        });
  }
}
