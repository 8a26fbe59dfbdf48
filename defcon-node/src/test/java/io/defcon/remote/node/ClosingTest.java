package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.LOST;
import static org.assertj.core.api.Assertions.assertThat;

import hosts.Unshared;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Tag;
import io.defcon.host.Port;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What a node has accepted is exported, or counted. */
class ClosingTest extends NodeTestBase {
  @Test
  void aFlushIsFalseOnceForWhatWasLostBeforeIt() throws Exception {
    join(a, b);
    start();
    a.publish(e -> e.addPart("v", new Unshared("x")));
    a.publish(e -> e.addPart("n", 1));

    assertThat(a.node.flush(PATIENCE)).isFalse();
    assertThat(a.node.lost()).isEqualTo(1);
    assertThat(a.node.flush(PATIENCE)).isTrue();
    assertThat(a.takeIncidents()).containsExactly(LOST);
  }

  @Test
  void closingGoesOnPastTheDrainTimeWhileKafkaTakesRecords() throws Exception {
    startA(Duration.ofSeconds(1));
    transport.setDown(true);
    transport.onSend = () -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(40));
    String text = "x".repeat(90_000);
    for (int n = 0; n < 50; n++) {
      a.publish(e -> e.addPart("text", text));
    }
    transport.setDown(false);

    a.node.close();

    assertThat(transport.total()).isEqualTo(50);
    assertThat(a.node.lost()).isZero();
  }

  @Test
  void closingCountsJustTheEventsThatAPeerWasOwed() throws Exception {
    startA(Duration.ofMillis(100));
    Tag red = a.defcon.createTag("red");
    transport.setDown(true);
    for (int n = 0; n < 1_000; n++) {
      a.publish(e -> e.addPart("n", 1));
      a.publish(e -> e.addSecretPart("stays at home", 1, red));
    }
    assertThat(a.defcon.awaitIdle(PATIENCE)).isTrue();

    a.node.close();

    assertThat(a.node.lost()).isEqualTo(1_000);
    assertThat(a.incidents).singleElement().asString().contains("LOST", "1000 events");
    a.takeIncidents();
  }

  @Test
  void closingExportsTheEndOfALongChain() throws Exception {
    startA(PATIENCE);
    Port port = a.defcon.openPort("relay", Label.PUBLIC);
    port.subscribe(
        Filter.parse("n < 100"),
        e -> {
          LockSupport.parkNanos(1_000_000);
          port.publish(port.createEvent().addPart("n", e.getLong("n") + 1));
        });
    a.publish(e -> e.addPart("n", 1L));

    a.node.close();

    assertThat(a.node.exported()).isEqualTo(100);
  }

  @Test
  void closingReportsWhatAStuckHandlerHolds() throws Exception {
    startA(Duration.ofMillis(100));
    CountDownLatch go = new CountDownLatch(1);
    a.defcon.openPort("stuck", Label.PUBLIC).subscribe(Filter.any(), e -> go.await());
    for (int n = 0; n < 5; n++) {
      a.publish(e -> e.addPart("n", 1));
    }

    a.node.close();
    go.countDown();

    assertThat(a.incidents).anyMatch(one -> one.message().contains("events waited in the runtime"));
    assertThat(a.takeIncidents()).containsOnly(LOST);
  }

  private void startA(Duration drainTime) throws Exception {
    a.reset(runtime -> runtime.limits(Limits.defaults().with(Limit.DRAIN_TIME, drainTime)));
    introduce(a, b);
    a.start(transport);
  }
}
