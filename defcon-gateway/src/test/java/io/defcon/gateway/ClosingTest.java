package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.SubscriptionOptions;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.stream.CloseReason;
import io.defcon.gateway.internal.stream.OpenStreams;
import io.defcon.gateway.internal.stream.SharedPayload;
import io.defcon.gateway.internal.stream.StreamConnection;
import io.defcon.gateway.internal.stream.StreamIds;
import io.defcon.gateway.internal.stream.StreamMessage;
import io.defcon.gateway.internal.stream.StreamQueue;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ClosingTest extends Fleet {
  private static final Duration PATIENCE = Duration.ofMillis(1_500);

  private final AtomicLong undelivered = new AtomicLong();

  @Override
  Defcon.Builder runtime() {
    return super.runtime()
        .limits(Limits.defaults().with(Limit.DRAIN_TIME, PATIENCE))
        .listener(
            new Listener() {
              @Override
              public void onUndelivered(long events) {
                undelivered.addAndGet(events);
              }
            });
  }

  private void publishMany(int events, String each) {
    publish("[" + String.join(",", Collections.nCopies(events, each)) + "]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void subscribersGetWhatFollowsFromAllThatWasAcceptedHoweverLongThatTakes(boolean inline)
      throws IOException {
    startOpen(builder());
    Port slow = defcon.openPort("slow", Label.PUBLIC);
    CompletableFuture<Void> refusing = new CompletableFuture<>();
    slow.subscribe(
        Filter.exists("n"),
        inline ? SubscriptionOptions.defaults().inline() : SubscriptionOptions.defaults(),
        event -> {
          refusing.join();
          LockSupport.parkNanos(PATIENCE.toNanos() / 75);
          slow.publish(slow.createEvent().addPart("answer", 1));
        });
    Feed feed = a.watch("answer = 1");
    publishMany(100, "{`n`: 1}");

    CompletableFuture<Void> closed =
        CompletableFuture.runAsync(
            () -> {
              Thread.currentThread().interrupt();
              gateway.close();
              assertThat(Thread.interrupted()).isTrue();
            },
            work -> new Thread(work).start());
    await(() -> fleet.post("/v1/events", "{`late`: 1}").status() == 503);
    refusing.complete(null);
    closed.join();

    List<JsonNode> got = feed.rest();
    assertThat(got).hasSize(101);
    assertThat(got.get(100).get("unsent").asInt()).isZero();
    assertThat(notices).isEmpty();
  }

  @Test
  void aReceiverThatIsStuckIsGivenUpAndStreamsAreToldOfTheGap() throws IOException {
    startOpen(builder());
    CompletableFuture<Void> go = new CompletableFuture<>();
    defcon.openPort("stuck", Label.PUBLIC).subscribe(Filter.any(), event -> go.join());
    Feed feed = a.watch("TRUE");
    publishMany(3, "{`n`: 1}");

    gateway.close();
    go.complete(null);

    assertThat(feed.rest())
        .map(message -> message.get("type").asText())
        .containsExactly("match", "match", "match", "gap", "closed");
    assertThat(notices).singleElement().asString().contains("had not finished", "events waiting");
  }

  @Test
  void aStreamThatIsSlowIsSentAllForAsLongAsItTakesSome() throws IOException {
    start();
    OpenStreams all = gateway.openStreams;
    StreamQueue queue = all.open("a", StreamIds.SEQ, Instant.MAX, any -> {});
    SharedPayload batch = SharedPayload.of("match", GatewayJson.object("pad", "x".repeat(70_000)));
    for (int seq = 1; seq <= 100; seq++) {
      all.offer(queue, StreamMessage.at(seq, batch));
    }
    SlowConnection connection = new SlowConnection(queue);

    queue.start(connection);
    gateway.close();

    assertThat(connection.sent).hasValue(100);
    assertThat(connection.ended).isCompletedWithValue(CloseReason.SHUTDOWN);
    assertThat(undelivered).hasValue(0);
  }

  private static final class SlowConnection implements StreamConnection {
    final AtomicLong sent = new AtomicLong();
    final CompletableFuture<CloseReason> ended = new CompletableFuture<>();
    private final StreamQueue queue;

    SlowConnection(StreamQueue queue) {
      this.queue = queue;
    }

    @Override
    public void send(List<StreamMessage> messages, StreamIds ids) {
      sent.addAndGet(messages.size());
      CompletableFuture.delayedExecutor(
              PATIENCE.toMillis() / 75, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(queue::sent);
    }

    @Override
    public void heartbeat() {
      queue.sent();
    }

    @Override
    public boolean isAnswered() {
      return false;
    }

    @Override
    public void end(CloseReason reason, StreamMessage last) {
      ended.complete(reason);
      queue.abort();
    }

    @Override
    public void abort() {}
  }

  @Test
  void whatAStalledClientIsNotSentIsCountedForItAndForTheHost() throws IOException {
    startOpen(builder());
    Feed stalled = new Feed(a, Feed.Kind.SOCKET, "/v1/events?selector=TRUE", true);
    Feed brisk = b.watch("TRUE");
    int sent = 0;
    // However much the system buffers, it cannot take all of these.
    while (sent < 20 || defcon.portUsage().get("gateway/a").backlogBytes() < 8 << 20) {
      publish("{`pad`: `" + "x".repeat(400_000) + "`}");
      assertThat(brisk.nextText()).contains("\"seq\":" + ++sent + ",");
    }
    await(() -> defcon.portUsage().get("gateway/b").backlogBytes() == 0);
    assertThat(defcon.counters().backlogBytes()).isGreaterThan(8 << 20);
    StreamQueue queue = gateway.openStreams.of("a").streams().iterator().next();

    CompletableFuture<Void> closed =
        CompletableFuture.runAsync(gateway::close, work -> new Thread(work).start());
    await(() -> queue.unsent() > 0);
    stalled.resume();
    closed.join();

    List<String> got = stalled.restAsText();
    long unsent = queue.unsent();
    // On a busy machine the client may not get as far as the last message in time.
    if (got.get(got.size() - 1).contains("shutdown")) {
      assertThat(got)
          .hasSize((int) (sent - unsent) + 2)
          .last()
          .asString()
          .contains(":" + unsent + "}");
    }
    assertThat(undelivered).hasValue(unsent);
    assertThat(notices)
        .singleElement()
        .asString()
        .startsWith(unsent + " matches were not sent to 'a'");
    await(() -> defcon.counters().backlogBytes() == 0);
  }
}
