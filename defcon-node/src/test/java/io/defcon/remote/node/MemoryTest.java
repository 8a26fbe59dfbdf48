package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Port;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a node keeps in the heap. */
@org.junit.jupiter.api.Tag("slow")
class MemoryTest extends NodeTestBase {
  private final CountDownLatch go = new CountDownLatch(1);
  private final AtomicInteger handled = new AtomicInteger();
  private final EventHandler stalled =
      event -> {
        go.await();
        handled.incrementAndGet();
      };

  @AfterEach
  void letGo() {
    go.countDown();
  }

  private void leaveInKafka(int events, int characters) throws Exception {
    join(a, b);
    a.start(transport);
    String text = "x".repeat(characters);
    try (Port port = a.defcon.openPort("in", Label.PUBLIC)) {
      for (int i = 0; i < events; i++) {
        port.publish(port.createEvent().addPart("text", text));
      }
    }
    assertThat(a.node.flush(PATIENCE)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"70000, 1, false", "600, 60000, false", "600, 60000, true"})
  void aBacklogStaysInKafkaUntilASlowHandlerHasCaughtUp(int events, int characters, boolean inline)
      throws Exception {
    leaveInKafka(events, characters);
    SubscriptionOptions options = SubscriptionOptions.defaults();
    b.defcon
        .openPort("slow", Label.PUBLIC)
        .subscribe(Filter.any(), inline ? options.inline() : options, stalled);

    b.start(transport);
    await(() -> b.node.imported() > 0);
    assertThat(b.node.flush(Duration.ofSeconds(1))).isFalse();

    assertThat(b.node.imported()).isLessThan(events / 2);
    go.countDown();
    await(() -> handled.get() == events);
  }

  @Test
  void aHandlerThatHasChosenToDropEventsHoldsNothingUp() throws Exception {
    leaveInKafka(40_000, 1);
    SubscriptionOptions dropping =
        SubscriptionOptions.defaults().mailbox(50_000, SubscriptionOptions.Overflow.DROP_OLDEST);
    b.defcon.openPort("slow", Label.PUBLIC).subscribe(Filter.any(), dropping, stalled);

    b.start(transport);

    await(() -> b.node.imported() == 40_000);
    assertThat(handled).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void partsThatStayAtHomeCountAgainstWhatIsRemembered(boolean released) throws Exception {
    join(a, b);
    Tag red = a.defcon.createTag("red");
    List<WeakReference<String>> bodies = new ArrayList<>();
    EventHandler enlarge =
        event -> {
          String body = "x".repeat(1 << 20);
          bodies.add(new WeakReference<>(body));
          event.addSecretPart("body", body, red);
        };
    if (released) {
      a.unit(c -> c.subscribe(Filter.exists("n"), enlarge));
    }
    start();

    try (Port port = a.defcon.openPort("in", Label.PUBLIC)) {
      for (int i = 0; i < 100; i++) {
        Event event = port.createEvent().addPart("n", i);
        if (!released) {
          enlarge.onEvent(event);
        }
        port.publish(event);
      }
    }
    settle();
    System.gc();

    assertThat(bodies).hasSize(100).filteredOn(body -> body.get() != null).hasSizeBetween(50, 70);
  }
}
