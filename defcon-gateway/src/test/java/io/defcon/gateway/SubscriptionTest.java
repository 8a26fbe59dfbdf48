package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.WebSocket;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SubscriptionTest extends Fleet {
  @Test
  void eachOpChoosesItsEvents() throws IOException {
    startOpen(builder());
    Map<Feed, Integer> expected = new HashMap<>();
    Map.of(
            "`n`, `op`: `eq`, `val`: 2.0", 1,
            "`n`, `op`: `ne`, `val`: 2", 3,
            "`n`, `op`: `lt`, `val`: 2", 1,
            "`n`, `op`: `le`, `val`: 2", 2,
            "`n`, `op`: `gt`, `val`: 2", 2,
            "`n`, `op`: `ge`, `val`: 2", 3,
            "`n`, `op`: `in`, `val`: [1, 4, `2`]", 2,
            "`n`, `op`: `exists`, `val`: false", 1,
            "`stops.1.city`, `op`: `eq`, `val`: `Ulm`", 1,
            "`n`, `op`: `gt`, `val`: 1}, {`key`: `n`, `op`: `lt`, `val`: 4", 2)
        .forEach(
            (constraint, count) ->
                expected.put(
                    a.open(
                        Feed.Kind.EVENT_STREAM,
                        a.subscribe("[{`key`: " + constraint + "}]") + "/events"),
                    count));

    publish(
        "[{`n`: 1}, {`n`: 2}, {`n`: 3, `stops`: [{`city`: `Ulm`}]}, {`n`: 4}, {`stops`: [0, {`city`: `Ulm`}]}]");

    expected.forEach((feed, count) -> assertThat(allEventsOf(feed)).hasSize(count));
  }

  @Test
  void aFaultySubscriptionIsRefusedWithTheCure() throws IOException {
    start();

    Map.of(
            "[{`key`: `n`, `op`: `gte`, `val`: 1}]", "Use eq, ne, lt, le, gt, ge",
            "[{`key`: `n`, `op`: `gt`, `val`: `1`}]", "Give a number",
            "[{`key`: `n`, `op`: `eq`}]", "'val' of a constraint is missing",
            "[{`key`: `n`, `op`: `eq`, `val`: [1]}]", "stops.0.city",
            "[{`key`: `n`, `op`: `in`, `val`: []}]", "matches nothing",
            "[{`key`: `n`, `op`: `eq`, `value`: 1}]", "no 'value'",
            "{`selector`: `n == 1`}", "column 3",
            "{`selector`: `TRUE`, `constraints`: []}", "either",
            "`n = 1`", "as an object")
        .forEach((bad, detail) -> a.post("/v1/subscriptions", bad).problem(400, detail));
    a.get("/v1/events?selecter=TRUE").problem(400, "Use selector");
    a.get("/v1/events?selector=").expect(400);
    a.get("/v1/events?selector=a&selector=b").problem(400, "one value");
    a.get("/v1/events?endorsedBy=genuine").problem(400, "Add selector");
    assertThat(a.get("/v1/subscriptions").json().get("subscriptions")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void oneStreamCarriesAllSubscriptionsAsTheyComeAndGo(Feed.Kind kind) throws IOException {
    startOpen(builder());
    String first = a.subscribe("{`selector`: `n = 1`}");
    Feed all = a.open(kind, "/v1/events");
    Feed only = a.open(kind, first + "/events");
    String second = a.subscribe("{`selector`: `n = 2`}");
    assertThat(a.get("/v1/subscriptions").json().findValuesAsText("selector"))
        .containsExactly("n = 1", "n = 2");
    assertThat(all.next().get("subscriptions")).hasSize(1);

    publish("{`n`: 1}");
    assertThat(first).endsWith(all.next().get("subscription").asText());
    assertThat(defcon.awaitIdle(DAY)).isTrue();
    a.delete(first).expect(204);
    publish("[{`n`: 1}, {`n`: 2}]");

    assertThat(second).endsWith(all.next().get("subscription").asText());
    assertThat(only.rest())
        .map(message -> message.path("reason").asText(message.get("type").asText()))
        .containsExactly("hello", "match", "deleted");
    a.get(first).expect(404);
    assertThat(allEventsOf(all)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aStreamOfOneSubscriptionHasItsSeqAsItsId(Feed.Kind kind) throws IOException {
    startOpen(builder());
    String path = a.subscribe("[]");
    publish("[{`n`: 1}, {`n`: 2}]");
    assertThat(defcon.awaitIdle(DAY)).isTrue();

    Feed feed =
        kind == Feed.Kind.SOCKET
            ? a.open(kind, path + "/events?after=1")
            : a.with("Last-Event-ID", "1").open(kind, path + "/events?after=0");
    publish("{`n`: 3}");

    assertThat(feed.next().get("subscriptions").elements().next().asInt()).isEqualTo(1);
    assertThat(feed.next().get("seq").asInt()).isEqualTo(2);
    assertThat(feed.next().get("id").asText()).isEqualTo("3");
    assertThat(feed.ids).isEqualTo(kind == Feed.Kind.SOCKET ? List.of() : List.of("1", "2", "3"));
    a.get(path + "/events?after=x").expect(400);
  }

  @ParameterizedTest
  @EnumSource
  void eventsOfManyPublishersArriveOnceAndInEachOnesOrder(Feed.Kind kind) throws IOException {
    startOpen(builder());
    List<Feed> feeds = List.of(a.watch(kind, "TRUE"), b.watch(kind, "TRUE"));

    IntStream.range(0, 4)
        .parallel()
        .forEach(
            by -> {
              for (int batch = 0; batch < 10; batch++) {
                publish(
                    IntStream.range(100 * batch, 100 * batch + 100)
                        .mapToObj(n -> "{`by`: " + by + ", `n`: " + n + "}")
                        .collect(Collectors.joining(",", "[", "]")));
              }
            });

    for (Feed feed : feeds) {
      int[] next = new int[4];
      for (int seq = 1; seq <= 4_000; seq++) {
        JsonNode match = Peer.parse(feed.nextText());
        assertThat(match.get("seq").asInt()).isEqualTo(seq);
        assertThat(match.at("/event/n").asInt()).isEqualTo(next[match.at("/event/by").asInt()]++);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatIsDroppedLeavesNothingBehind(Feed.Kind kind) throws IOException {
    start(builder().limit(GatewayLimit.STREAMS, 1));
    Feed feed = a.watch(kind, "TRUE");
    gateway.openStreams.sweep(Instant.now());
    feed.heartbeat.join();
    a.get("/v1/events").problem(429, "1 streams");

    feed.drop();

    await(
        () -> {
          gateway.sweep(Instant.now().plusSeconds(61));
          return operator.get("/metrics").body().contains("defcon_gateway_subscriptions 0");
        });
    a.watch(kind, "TRUE");
  }

  @Test
  void aSocketAnswersPingsAndSaysThatItTakesNoMessages() throws IOException {
    start();
    Feed feed = a.watch("TRUE");

    feed.socket.sendPing(UTF_8.encode("there?")).join();
    assertThat(UTF_8.decode(feed.pong.join()).toString()).isEqualTo("there?");
    feed.socket.sendText("{\"n\": 1}", true).join();

    assertThat(feed.next().get("detail").asText()).contains("POST /v1/events");
    assertThat(feed.closeFrame.join()).isEqualTo("4003 unexpected-message");
  }

  @Test
  void aSocketIsClosedInTheUsualWayByEitherSide() throws IOException {
    start();
    Feed leaving = a.watch("TRUE");
    Feed staying = a.watch("TRUE");

    leaving.socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
    assertThat(leaving.closeFrame.join()).startsWith("1000");
    gateway.close();

    assertThat(staying.closeFrame.join()).isEqualTo("4001 shutdown");
  }
}
