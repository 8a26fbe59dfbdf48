package io.defcon.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.queue.Inbox;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkQueueTest {

  private final Inbox<Object> inbox = new Inbox<>();
  private final WorkQueue agenda = new WorkQueue(inbox, false, 65_536);

  private static Envelope from(boolean worker) {
    Envelope event = new Envelope(new LabelledPart[0], new SenderRole("sender", null));
    if (worker) {
      event.trace(null, false);
    }
    return event;
  }

  /** Takes items up to the next step of an exchange that never ends. Returns the others. */
  private List<Object> stepOfEndlessExchange() {
    List<Object> others = new ArrayList<>();
    agenda.own.add("own");
    for (Object item = agenda.next(); !"own".equals(item); item = agenda.next()) {
      others.add(item);
    }
    return others;
  }

  @Test
  void aBusyWorkerKeepsUpWithAnotherThatIsAsBusy() {
    List<Object> sent = new ArrayList<>();
    List<Object> taken = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      sent.add(from(true));
      inbox.add(sent.get(i));
      taken.addAll(stepOfEndlessExchange());
    }
    assertThat(taken).hasSizeGreaterThan(9_950).isEqualTo(sent.subList(0, taken.size()));
  }

  @Test
  void aBusyWorkerLetsTheInputOfPortsInOneAtATime() {
    IntStream.range(0, 1_000).forEach(i -> inbox.add(from(false)));
    assertThat(IntStream.range(0, 100).map(i -> stepOfEndlessExchange().size())).containsOnly(0, 1);
  }
}
