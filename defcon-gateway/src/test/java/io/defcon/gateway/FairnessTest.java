package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.gateway.internal.common.Polling;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.stream.OpenStreams;
import io.defcon.gateway.internal.stream.SharedPayload;
import io.defcon.gateway.internal.stream.StreamIds;
import io.defcon.gateway.internal.stream.StreamMessage;
import io.defcon.gateway.internal.stream.StreamQueue;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one client can take of the threads and the memory, within its limits. */
@Tag("slow")
class FairnessTest extends Fleet {
  private final List<Socket> sockets = new ArrayList<>();

  /** Sends a request, and reads nothing. */
  private Socket begin(SSLContext tls, String start, String body) throws IOException {
    Socket socket = tls.getSocketFactory().createSocket("127.0.0.1", gateway.uri().getPort());
    sockets.add(socket);
    String head = " HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: ";
    socket
        .getOutputStream()
        .write((start + head + body.length() + "\r\n\r\n" + body).getBytes(UTF_8));
    return socket;
  }

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 70_000})
  void requestsThatWaitHoldFewThreadsAndAreAllCarriedOut(int padding) throws IOException {
    AtomicBoolean holding = new AtomicBoolean(true);
    AtomicInteger held = new AtomicInteger();
    CompletableFuture<Void> go = new CompletableFuture<>();
    startOpen(
        builder()
            .pauseWhile(
                () -> {
                  if (holding.get()) {
                    held.incrementAndGet();
                    go.join();
                  }
                  return false;
                }));
    rival.put("/v1/policies/all", "{`audience`: `public`, `constraints`: []}").expect(201);
    Feed feed = a.watch("TRUE");
    SSLContext tls = Peer.tls(CA.client("fleet", DAY));
    int width = padding == 0 ? 8 : 1;

    try {
      for (int i = 0; i < 30; i++) {
        begin(tls, "POST /v1/events", "{\"n\": 1}" + " ".repeat(padding));
      }
      await(() -> held.get() >= width);
      a.get("/v1/me").expect(200);
      assertThat(held).hasValue(width);
      holding.set(false);
      rival.post("/v1/events", "{`n`: 2}" + " ".repeat(padding)).expect(202);
    } finally {
      holding.set(false);
      go.complete(null);
    }

    for (Socket socket : sockets) {
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("202");
    }
    assertThat(allEventsOf(feed)).hasSize(31).startsWith("{`n`:2}");
  }

  @Test
  void answersThatAreNotReadCountAgainstTheirClient() throws IOException {
    start(builder().limit(GatewayLimit.BYTES_IN_FLIGHT, 1 << 20));
    for (int i = 0; i < 100; i++) {
      a.subscribe("[{`key`: `n`, `op`: `eq`, `val`: `" + "x".repeat(60_000) + "`}]");
    }
    Socket stalled = begin(Peer.tls(CA.client("a", DAY)), "GET /v1/subscriptions", "");
    // However much the system buffers, it cannot take all of these.
    stalled
        .getOutputStream()
        .write("GET /v1/subscriptions HTTP/1.1\r\nHost: x\r\n\r\n".repeat(20).getBytes(UTF_8));

    await(() -> a.get("/v1/me").body().contains("answers wait"));
    b.get("/v1/me").expect(200);
    stalled.close();
    await(() -> a.get("/v1/me").status() == 200);
  }

  @Test
  void subscriptionsCountByTheMemoryThatTheyTake() throws IOException {
    start(builder().limit(GatewayLimit.SUBSCRIPTION_BYTES, 60_000));
    String dotted = "[{`key`: `" + "a.".repeat(500) + "a`, `op`: `exists`}]";
    String path = a.subscribe(dotted);

    a.post("/v1/subscriptions", dotted).problem(429, "bytes of memory");
    a.subscribe(dotted.replace('.', '_'));
    b.subscribe(dotted);
    a.delete(path).expect(204);
    a.subscribe(dotted);
  }

  @Test
  void theLongestPoliciesCostASmallEventLittle() throws IOException {
    startOpen(builder());
    for (int policy = 0; policy < 7; policy++) {
      String first = "`p" + policy + "x".repeat(880);
      fleet
          .put(
              "/v1/policies/p" + policy,
              IntStream.range(0, 1_024)
                  .mapToObj(field -> first + field + ".a".repeat(63) + "`")
                  .collect(
                      Collectors.joining(
                          ",", "{`audience`: `for-b`, `constraints`: [], `fields`: [", "]}")))
          .expect(201);
    }
    Feed feed = a.watch("TRUE");
    String hidden = "p6" + "x".repeat(880) + 7 + ".a".repeat(63);

    publish("{`n`: 1, `" + hidden + ".b`: 2}");

    assertThat(allEventsOf(feed)).containsExactly("{`n`:1}");
  }

  @Test
  void atTheTotalLimitTheClientWithMostLosesAStreamThoughAnothersIsLonger() throws IOException {
    start(builder().limit(GatewayLimit.TOTAL_BACKLOG_BYTES, 100_000));
    OpenStreams all = gateway.openStreams;
    List<StreamQueue> stalled =
        Stream.generate(() -> all.open("a", StreamIds.SEQ, Instant.MAX, any -> {}))
            .limit(9)
            .toList();
    StreamQueue brisk = all.open("b", StreamIds.SEQ, Instant.MAX, any -> {});

    stalled.forEach(queue -> all.offer(queue, padded(10_000)));
    all.offer(brisk, padded(11_000));

    assertThat(brisk.isCutOff()).isFalse();
    assertThat(stalled).filteredOn(StreamQueue::isCutOff).hasSize(1);
    Stream.concat(stalled.stream(), Stream.of(brisk)).forEach(StreamQueue::abort);
  }

  @Test
  void aPayloadThatAClientsMessagesShareCountsOnce() throws IOException {
    start(
        builder()
            .limit(GatewayLimit.TOTAL_BACKLOG_BYTES, 100_000)
            .limit(GatewayLimit.BACKLOG_BYTES, 100_000));
    OpenStreams all = gateway.openStreams;
    StreamQueue stalled = all.open("a", StreamIds.SEQ, Instant.MAX, any -> {});
    List<StreamQueue> brisk =
        Stream.generate(() -> all.open("b", StreamIds.SEQ, Instant.MAX, any -> {}))
            .limit(9)
            .toList();
    all.offer(stalled, padded(75_000));

    for (StreamMessage shared : List.of(padded(10_000), padded(10_000))) {
      for (int subscription = 0; subscription < 12; subscription++) {
        brisk.forEach(queue -> all.offer(queue, shared));
      }
    }

    assertThat(brisk).noneMatch(StreamQueue::isCutOff);
    assertThat(stalled.isCutOff()).isTrue();
    Stream.concat(brisk.stream(), Stream.of(stalled)).forEach(StreamQueue::abort);
    assertThat(all.of("b").backlog().bytes()).isZero();
  }

  @Test
  void aSocketThatIsDroppedDuringItsUpgradeGivesItsPlaceBack() throws IOException {
    start();
    SSLContext tls = Peer.tls(CA.client("a", DAY));

    for (int i = 0; i < 60; i++) {
      try (Socket plain = new Socket("127.0.0.1", gateway.uri().getPort())) {
        plain.setTcpNoDelay(true);
        plain.setSoLinger(true, 0);
        tls.getSocketFactory()
            .createSocket(plain, "127.0.0.1", plain.getPort(), false)
            .getOutputStream()
            .write(
                ("GET /v1/events HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
                    .getBytes(UTF_8));
      }
    }

    await(() -> gateway.openStreams.of("a").streams().isEmpty());
  }

  private static StreamMessage padded(int bytes) {
    return StreamMessage.at(
        0, SharedPayload.of("match", GatewayJson.object("pad", "x".repeat(bytes))));
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatIsCutOffCountsUntilItIsGone(Feed.Kind kind) throws IOException {
    startOpen(builder().limit(GatewayLimit.BACKLOG_BYTES, 1 << 20).limit(GatewayLimit.STREAMS, 1));
    Feed stalled = new Feed(a, kind, "/v1/events?selector=TRUE", true);
    while (notices.isEmpty()) {
      publish("{`pad`: `" + "x".repeat(200_000) + "`}");
    }

    a.get("/v1/events").problem(429, "streams open");
    assertThat(operator.get("/metrics").body()).doesNotContain("defcon_gateway_backlog_bytes 0");
    stalled.resume();
    await(() -> operator.get("/metrics").body().contains("defcon_gateway_streams 0"));
    a.watch("TRUE");
  }

  @Test
  void aSlowClientThatPingsStillReadsWhyItWasCutOff() throws IOException {
    startOpen(builder().limit(GatewayLimit.BACKLOG_BYTES, 1 << 20));
    Feed slow = new Feed(a, Feed.Kind.SOCKET, "/v1/events?selector=TRUE", true);
    while (notices.isEmpty()) {
      publish("{`pad`: `" + "x".repeat(200_000) + "`}");
    }

    JsonNode message;
    do {
      slow.socket.sendPong(UTF_8.encode("here")).join();
      while (slow.isEmpty()) {
        slow.socket.request(1);
        Polling.until(() -> !slow.isEmpty(), Duration.ofMillis(1));
      }
      message = slow.next();
    } while (!message.has("reason"));
    slow.resume();

    assertThat(slow.closeFrame.join()).isEqualTo("4008 too-slow");
  }

  @Test
  void aPauseLeavesNoBatchHalfDone() throws IOException {
    AtomicInteger asked = new AtomicInteger();
    startOpen(builder().pauseWhile(() -> asked.incrementAndGet() > 1));

    assertThat(fleet.post("/v1/events", "[{`n`: 1}, {`n`: 2}]").expect(202).body()).contains("2");
    fleet.post("/v1/events", "{`n`: 3}").problem(503, "all but the first 0");
  }

  @Test
  void aHostThatIsBehindHoldsPublishersBack() throws IOException {
    AtomicBoolean behind = new AtomicBoolean(true);
    startOpen(builder().pauseWhile(behind::get));
    Feed feed = a.watch("TRUE");

    fleet.post("/v1/events", "{`n`: 1}").problem(503, "all but the first 0");
    operator.get("/health").expect(503);
    behind.set(false);
    publish("{`n`: 2}");

    assertThat(allEventsOf(feed)).containsExactly("{`n`:2}");
  }
}
