package io.defcon.node.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.trust.NodeKey;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The orders in which Kafka's producer may answer. */
class SendQueueTest {
  private static final Exception REFUSAL = new IllegalStateException("no");
  private final IncidentReporter incidents = new IncidentReporter(incident -> {});
  private final SendQueue queue =
      new SendQueue(
          new Peer(0, "b", NodeKey.generate().address("b", Instant.MAX), List.of()), incidents);

  @Test
  void theLastAnswerDoesNotStandForAnEarlierRecord() {
    SendQueue.Pending first = send(3);
    SendQueue.Pending second = send(4);

    queue.answer(second, null);
    assertThat(queue.settled()).isNotDone();
    assertThat(queue.events()).isEqualTo(3);

    queue.answer(first, REFUSAL);
    assertThat(queue.settled()).isDone();
    assertThat(incidents.lost()).isEqualTo(3);
  }

  @Test
  void refusedRecordsAreSentAgainInOrderAndNothingOvertakesThem() {
    SendQueue.Pending first = send(1);
    SendQueue.Pending second = send(1);
    queue.answer(first, REFUSAL);
    queue.add(List.of(new byte[1]), 1);
    assertThat(queue.take()).isNull();
    queue.answer(second, REFUSAL);

    assertThat(queue.takeRefusal()).isSameAs(REFUSAL);
    assertThat(queue.settled()).isNotDone();
    assertThat(queue.take()).isSameAs(first);
    assertThat(queue.take()).isSameAs(second);
    assertThat(incidents.lost()).isZero();
  }

  @Test
  void anEventInPiecesCountsOnce() {
    queue.add(List.of(new byte[1], new byte[1], new byte[1]), 1);
    assertThat(queue.events()).isEqualTo(1);
    List<SendQueue.Pending> pieces = List.of(queue.take(), queue.take(), queue.take());

    queue.answer(pieces.get(0), REFUSAL);
    queue.answer(pieces.get(1), REFUSAL);
    queue.answer(pieces.get(2), null);

    assertThat(incidents.lost()).isEqualTo(1);
  }

  private SendQueue.Pending send(int events) {
    queue.add(List.of(new byte[1]), events);
    return queue.take();
  }
}
