package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.Filter;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.SubscriptionOptions;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class LimitsTest extends Fleet {
  private final List<String> heldBack = new CopyOnWriteArrayList<>();

  @Override
  Defcon.Builder runtime() {
    return super.runtime()
        .limits(Limits.defaults().with(Limit.SOFT_BACKLOG, 1_000))
        .listener(
            new Listener() {
              @Override
              public void onLimit(UnitInfo unit, Limit limit, String effect) {
                heldBack.add(unit.name());
              }
            });
  }

  private static void past(Peer.Reply reply, int status, String limit) {
    assertThat(reply.problem(status, "").path("limit").asText()).isEqualTo(limit);
    assertThat(reply.header("Retry-After")).isEqualTo(status == 429 ? "1" : null);
  }

  private static String batch(int events, String each) {
    return "[" + String.join(",", Collections.nCopies(events, each)) + "]";
  }

  private static String nested(int levels) {
    return "{`a`:".repeat(levels) + "1" + "}".repeat(levels);
  }

  private static String wide(int fields) {
    return IntStream.range(0, fields)
        .mapToObj(i -> "`f" + i + "`:1")
        .collect(Collectors.joining(",", "{", "}"));
  }

  @Test
  void eachDefaultSizeIsTakenAndOneMoreIsRefused() throws IOException {
    startOpen(builder());
    Feed feed = a.watch("big IS NOT NULL OR a IS NOT NULL");
    String largest = "{`big`:`" + "é".repeat(((512 << 10) - 10) / 2) + "`}";

    publish(largest);
    publish(nested(32));
    publish(wide(1_024));
    publish(batch(10_000, "{`n`:1}"));

    past(fleet.post("/v1/events", largest.replace(":", ": ")), 413, "event-bytes");
    past(fleet.post("/v1/events", nested(33)), 413, "nesting");
    past(fleet.post("/v1/events", "{`a`:" + "[".repeat(1_000_000)), 413, "nesting");
    past(fleet.post("/v1/events", wide(1_025)), 413, "parts-per-event");
    past(fleet.post("/v1/events", batch(10_001, "{`n`:1}")), 413, "batch-events");
    past(
        fleet.post("/v1/events", batch(11, "{`n`:" + batch(100_000, "0") + "}")),
        413,
        "body-values");
    fleet.post("/v1/events", "{`n`:" + "9".repeat(1_001) + "}").expect(413);
    fleet.post("/v1/events", "{`" + "k".repeat(5_000) + "`:1}").expect(413);
    past(
        a.post("/v1/subscriptions", batch(1_001, "{`key`:`n`,`op`:`exists`}")), 413, "constraints");
    past(
        a.post("/v1/subscriptions", "{`selector`:`" + "x".repeat(8_193) + "`}"),
        413,
        "selector-characters");
    a.post("/v1/subscriptions", "[{`key`:`n`,`op`:`eq`,`val`:`" + "x".repeat(70_000) + "`}]")
        .expect(413);
    a.post("/v1/subscriptions", "[".repeat(100)).expect(413);
    assertThat(allEventsOf(feed)).containsExactly(largest, nested(32));
  }

  @Test
  void valuesThatOnlyTheRuntimeFindsTooLargeAreRefusedForItsLimit() throws IOException {
    startOpen(builder().limit(GatewayLimit.EVENT_BYTES, 4 << 20));
    // Each number counts 16 bytes, which with the text makes just over 16 MiB.
    String event = "{`n`:" + batch(990_000, "0") + ",`s`:`" + "x".repeat(1 << 20) + "`}";

    past(fleet.post("/v1/events", event), 413, "value-mib");
  }

  @Test
  void aBodyIsRefusedWhetherOrNotItSaysHowLongItIs() throws IOException {
    startOpen(builder());
    byte[] body = new byte[20 << 20];

    past(
        fleet.send("POST", "/v1/events", HttpRequest.BodyPublishers.ofByteArray(body)),
        413,
        "body-bytes");
    past(
        fleet.send(
            "POST",
            "/v1/events",
            HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))),
        413,
        "body-bytes");
    nobody.send("POST", "/v1/events", HttpRequest.BodyPublishers.ofByteArray(body)).expect(401);
    publish("{`n`: 1}");
  }

  @Test
  void aStalledUploadCountsAgainstItsOwnClientUntilItEnds() throws IOException {
    startOpen(builder().limit(GatewayLimit.BYTES_IN_FLIGHT, 100));
    // If the two cross, it is the upload that is refused, so it may take another.
    boolean refused = false;
    for (int tries = 0; tries < 5 && !refused; tries++) {
      try (Socket stalled =
          Peer.tls(CA.client("fleet", DAY))
              .getSocketFactory()
              .createSocket("127.0.0.1", gateway.uri().getPort())) {
        stalled
            .getOutputStream()
            .write(
                ("POST /v1/events HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 999\r\n\r\n"
                        + " ".repeat(100))
                    .getBytes(UTF_8));

        refused =
            Stream.generate(() -> fleet.post("/v1/events", "{`n`: 1}").body())
                .limit(200)
                .anyMatch(body -> body.contains("bytes-in-flight"));
        rival.post("/v1/events", "[]").expect(202);
      }
    }

    assertThat(refused).isTrue();
    await(() -> fleet.post("/v1/events", "{`n`: 1}").status() == 202);
    publish("{`n`: 1}" + " ".repeat(500));
  }

  @Test
  void aRateIsOneClientsOwn() throws IOException {
    start(builder().limit(GatewayLimit.REQUESTS_PER_SECOND, 2));

    past(
        Stream.generate(() -> a.get("/v1/me"))
            .filter(reply -> reply.status() != 200)
            .findFirst()
            .orElseThrow(),
        429,
        "requests-per-second");
    b.get("/v1/me").expect(200);
    await(() -> a.get("/v1/me").status() == 200);
  }

  @Test
  void eventsHaveARateToo() throws IOException {
    startOpen(builder().limit(GatewayLimit.EVENTS_PER_SECOND, 5));

    past(fleet.post("/v1/events", batch(6, "{`n`:1}")), 413, "events-per-second");
    past(
        Stream.generate(() -> fleet.post("/v1/events", batch(5, "{`n`:1}")))
            .filter(reply -> reply.status() != 202)
            .findFirst()
            .orElseThrow(),
        429,
        "events-per-second");
  }

  @Test
  void subscriptionsAndTheirStreamsAreCountedForEachClient() throws IOException {
    start(
        builder()
            .limit(GatewayLimit.SUBSCRIPTIONS, 2)
            .limit(GatewayLimit.STREAMS_PER_SUBSCRIPTION, 1));
    String path = a.subscribe("[]");
    a.watch("TRUE");
    a.open(Feed.Kind.SOCKET, path + "/events");

    past(a.post("/v1/subscriptions", "[]"), 429, "subscriptions");
    past(a.get("/v1/events?selector=TRUE"), 429, "subscriptions");
    past(a.get(path + "/events"), 429, "streams-per-subscription");
    past(a.get("/v1/events"), 429, "streams-per-subscription");
    b.subscribe("[]");
    a.delete(path).expect(204);
    a.subscribe("[]");
  }

  @ParameterizedTest
  @CsvSource({
    "SOCKET, BACKLOG_BYTES",
    "EVENT_STREAM, BACKLOG_BYTES",
    "SOCKET, TOTAL_BACKLOG_BYTES"
  })
  void aSlowClientIsCutOffWithAReasonAndNobodyElseLosesAnything(Feed.Kind kind, GatewayLimit limit)
      throws IOException {
    startOpen(builder().limit(limit, 1 << 20));
    String path = a.subscribe("[]");
    Feed slow = new Feed(a, kind, path + "/events", true);
    Feed brisk = b.watch(kind, "TRUE");

    int sent = 0;
    while (notices.isEmpty()) {
      publish("{`pad`: `" + "x".repeat(200_000) + "`}");
      assertThat(brisk.next().get("seq").asInt()).isEqualTo(++sent);
    }
    slow.resume();

    List<JsonNode> got = slow.rest();
    assertThat(got.get(got.size() - 1).get("reason").asText()).isEqualTo("too-slow");
    assertThat(got.subList(1, got.size() - 1))
        .map(match -> match.get("seq").asInt())
        .isEqualTo(IntStream.rangeClosed(1, got.size() - 2).boxed().toList());
    assertThat(defcon.awaitIdle(DAY)).isTrue();
    Feed again = a.open(kind, path + "/events?after=" + (got.size() - 2));
    again.next();
    int missed = again.next().get("count").asInt();
    assertThat(got.get(got.size() - 1).get("unsent").asInt()).isPositive();
    for (int seq = got.size() - 2 + missed + 1; seq <= sent; seq++) {
      assertThat(again.next().get("seq").asInt()).isEqualTo(seq);
    }
    assertThat(notices)
        .singleElement()
        .asString()
        .matches(
            "a stream of 'a' was cut off at "
                + LimitValues.spelling(limit)
                + ", with [1-9].* unsent");
    assertThat(operator.get("/metrics").body()).contains("defcon_gateway_cut_off_streams_total 1");
    await(() -> operator.get("/metrics").body().contains("defcon_gateway_backlog_bytes 0"));
  }

  @ParameterizedTest
  @EnumSource
  void oneThatNeverReadsTheReasonIsDropped(Feed.Kind kind) throws IOException {
    startOpen(builder().limit(GatewayLimit.BACKLOG_BYTES, 1 << 20));
    Feed stalled = new Feed(a, kind, "/v1/events?selector=TRUE", true);
    while (notices.isEmpty()) {
      publish("{`pad`: `" + "x".repeat(200_000) + "`}");
    }

    gateway.openStreams.sweep(Instant.now());
    gateway.openStreams.sweep(Instant.now().plusSeconds(61));

    assertThat(operator.get("/metrics").body()).contains("defcon_gateway_streams 0");
    stalled.drop();
  }

  @Test
  void aFullRuntimeSaysHowMuchOfABatchItTook() throws IOException {
    startOpen(builder());
    CompletableFuture<Void> go = new CompletableFuture<>();
    defcon.tap(Filter.any(), SubscriptionOptions.defaults().inline(), event -> go.join());
    Feed feed = a.watch("TRUE");
    assertThat(operator.get("/health").expect(200).body()).contains("up");

    int accepted;
    try {
      accepted =
          fleet
              .post("/v1/events", batch(5_000, "{`n`:1}"))
              .problem(503, "full")
              .get("accepted")
              .asInt();
      operator.get("/health").problem(503, "full");
      assertThat(heldBack).as("the health check publishes nothing").containsOnly("gateway/fleet");
    } finally {
      go.complete(null);
    }

    assertThat(allEventsOf(feed)).hasSize(accepted).isNotEmpty();
  }

  @Test
  void aClosedRuntimeIsA503() throws IOException {
    startOpen(builder());

    defcon.close();

    assertThat(
            fleet
                .post("/v1/events", "{`n`: 1}")
                .problem(503, "shutting down")
                .get("accepted")
                .asInt())
        .isZero();
    a.post("/v1/subscriptions", "[]").expect(503);
    operator.get("/health").expect(503);
  }
}
