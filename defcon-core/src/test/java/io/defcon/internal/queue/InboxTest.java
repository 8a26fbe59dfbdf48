package io.defcon.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InboxTest {
  private final Inbox<Integer> inbox = new Inbox<>();

  @Test
  void whatWaitsCanBeSeenAndIsCountedUntilItIsCommitted() {
    IntStream.range(0, 1_000).forEach(inbox::add);
    for (int i = 0; i < 256; i++) {
      assertThat(inbox.poll()).isEqualTo(i);
    }
    assertThat(inbox.waiting()).isEqualTo(IntStream.range(256, 1_000).boxed().toList());
    assertThat(inbox.holds(1_000)).isTrue();
    inbox.commit();
    assertThat(inbox.size()).isEqualTo(744);
    assertThat(inbox.holds(745)).isFalse();
  }

  @Test
  void eachSendersItemsComeOnceAndInOrder() throws InterruptedException {
    int each = 50_000;
    List<Thread> senders =
        IntStream.range(0, 3)
            .mapToObj(
                sender ->
                    new Thread(
                        () -> IntStream.range(0, each).forEach(n -> inbox.add(sender * each + n))))
            .toList();
    senders.forEach(Thread::start);
    int[] next = new int[3];
    for (int left = 3 * each; left > 0; ) {
      Integer item = inbox.poll();
      if (item != null) {
        assertThat(item % each).isEqualTo(next[item / each]++);
        left--;
      }
    }
    for (Thread sender : senders) {
      sender.join();
    }
    assertThat(inbox.poll()).isNull();
  }
}
