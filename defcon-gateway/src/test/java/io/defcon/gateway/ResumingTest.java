package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.gateway.internal.stream.OpenStreams;
import io.defcon.gateway.internal.stream.StreamQueue;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ResumingTest extends Fleet {
  private static final String OWN = "/v1/events?selector=TRUE";

  enum Carries {
    ONE,
    ALL,
    SELECTOR
  }

  private String pathFor(Peer peer, Carries carries) {
    return switch (carries) {
      case ONE -> peer.subscribe("[]") + "/events";
      case ALL -> {
        peer.subscribe("[]");
        yield "/v1/events";
      }
      case SELECTOR -> OWN;
    };
  }

  private static Feed resume(Peer peer, Feed.Kind kind, String path, JsonNode last) {
    return resume(peer, kind, path, last.get("id").asText());
  }

  /** A browser's WebSocket can send no header. */
  private static Feed resume(Peer peer, Feed.Kind kind, String path, String id) {
    return kind == Feed.Kind.SOCKET
        ? peer.open(kind, path + (path.contains("?") ? "&" : "?") + "after=" + id)
        : peer.with("Last-Event-ID", id).open(kind, path);
  }

  private void publishRange(int first, int last) {
    publish(
        IntStream.rangeClosed(first, last)
            .mapToObj(n -> "{`n`: " + n + "}")
            .collect(Collectors.joining(",", "[", "]")));
    assertThat(defcon.awaitIdle(DAY)).isTrue();
  }

  private static List<Integer> numbers(Feed feed, int count) {
    return Stream.generate(feed::next).limit(count).map(one -> one.at("/event/n").asInt()).toList();
  }

  private static String typeOf(JsonNode message) {
    return message.get("type").asText();
  }

  private void awaitNoStreams() {
    await(
        () -> {
          gateway.sweep(Instant.now());
          return gateway.openStreams.of("a").streams().isEmpty();
        });
  }

  @ParameterizedTest
  @CsvSource({
    "SOCKET, ONE", "SOCKET, ALL", "SOCKET, SELECTOR",
    "EVENT_STREAM, ONE", "EVENT_STREAM, ALL", "EVENT_STREAM, SELECTOR"
  })
  void aClientGetsWhatItsDeadConnectionTookAndWhatCameWhileItHadNone(
      Feed.Kind kind, Carries carries) throws IOException {
    startOpen(builder());
    String path = pathFor(a, carries);
    Feed first = a.open(kind, path);
    JsonNode hello = first.next();
    publishRange(1, 3);
    JsonNode had = first.next();
    first.drop();
    awaitNoStreams();
    publishRange(4, 5);

    Feed second = resume(a, kind, path, had);
    publishRange(6, 6);

    JsonNode again = second.next();
    assertThat(again.get("id")).isEqualTo(had.get("id"));
    assertThat(again.get("subscriptions")).map(JsonNode::asInt).containsExactly(1);
    assertThat(numbers(second, 5)).containsExactly(2, 3, 4, 5, 6);
    if (kind == Feed.Kind.EVENT_STREAM) {
      assertThat(first.ids).startsWith(hello.get("id").asText(), had.get("id").asText());
    }
    // One that had only the hello has an id too, and its old connection may still seem alive.
    assertThat(allEventsOf(resume(a, kind, path, hello))).hasSize(6).startsWith("{`n`:1}");
  }

  @ParameterizedTest
  @EnumSource
  void whatIsNoLongerKeptIsCountedExactly(Carries carries) throws IOException {
    startOpen(builder().limit(GatewayLimit.RESUME_BYTES, 2_000));
    String path = pathFor(a, carries);
    JsonNode hello = a.open(Feed.Kind.SOCKET, path).next();
    publishRange(1, 100);

    Feed feed = resume(a, Feed.Kind.SOCKET, path, hello);

    JsonNode again = feed.next();
    JsonNode gap = feed.next();
    int lost = gap.get("count").asInt();
    assertThat(typeOf(gap)).isEqualTo(carries == Carries.ALL ? "gap" : "missed");
    assertThat(lost).isBetween(80, 99);
    assertThat(again.get("id")).isEqualTo(hello.get("id"));
    assertThat(again.get("subscriptions")).map(JsonNode::asInt).containsExactly(lost);
    assertThat(numbers(feed, 100 - lost))
        .isEqualTo(IntStream.rangeClosed(lost + 1, 100).boxed().toList());
    assertThat(gateway.openStreams.kept.bytes()).isBetween(1_000L, 2_000L);
    Feed afterGap = resume(a, Feed.Kind.SOCKET, path, gap);
    afterGap.next();
    assertThat(numbers(afterGap, 1)).containsExactly(lost + 1);
  }

  /** However streams break, each match is had once and in order, or is counted in a gap. */
  @Test
  void matchesAndGapsAlwaysAddUp() throws IOException {
    startOpen(builder().limit(GatewayLimit.RESUME_BYTES, 4_000));
    a.subscribe("[]");
    a.subscribe("{`selector`: `n > 0`}");
    a.watch("TRUE");
    Random random = new Random(7);
    JsonNode last = a.open(Feed.Kind.SOCKET, "/v1/events").next();
    int published = 0;
    int accounted = 0;
    int gaps = 0;

    for (int round = 0; round < 12; round++) {
      publishRange(published + 1, published += 1 + random.nextInt(16));
      Feed feed = resume(a, Feed.Kind.SOCKET, "/v1/events", last);
      last = feed.next();
      for (int upTo = 2 * published - random.nextInt(4); accounted < upTo; ) {
        last = feed.next();
        if (last.has("event")) {
          assertThat(last.at("/event/n").asInt()).isEqualTo(accounted / 2 + 1);
        }
        gaps += last.has("count") ? 1 : 0;
        accounted += last.path("count").asInt(1);
        assertThat(last.get("id").asText()).endsWith("." + accounted);
      }
      feed.drop();
    }

    assertThat(gaps).isBetween(1, 11);
  }

  @ParameterizedTest
  @EnumSource
  void anIdFromTheFutureGivesAGapUntilTheClientHasThat(Carries carries) throws IOException {
    startOpen(builder());
    String path = pathFor(a, carries);
    String id = a.open(Feed.Kind.SOCKET, path).next().get("id").asText();
    publishRange(1, 2);

    JsonNode hello = resume(a, Feed.Kind.SOCKET, path, id + "99").next();
    Feed feed = resume(a, Feed.Kind.EVENT_STREAM, path, hello);
    publishRange(3, 3);

    feed.next();
    JsonNode gap = feed.next();
    assertThat(typeOf(gap)).isEqualTo("gap");
    assertThat(gap.has("count")).isFalse();
    assertThat(allEventsOf(feed)).containsExactly("{`n`:3}");
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL", "SELECTOR"})
  void anIdOfAnotherClientOrAnEarlierRunIsAsOneThatNeverWas(Carries carries) throws IOException {
    startOpen(builder());
    String old = b.open(Feed.Kind.SOCKET, pathFor(b, carries)).next().get("id").asText();
    start();
    Feed ofA = a.open(Feed.Kind.SOCKET, pathFor(a, carries));
    String foreign = ofA.next().get("id").asText();
    String path = pathFor(b, carries);
    publishRange(1, 2);

    List<Feed> feeds =
        Stream.of(old, foreign, "1", "x.y")
            .map(id -> resume(b, Feed.Kind.SOCKET, path, id))
            .toList();

    assertThat(allEventsOf(ofA)).hasSize(2);
    List<List<JsonNode>> answers = feeds.stream().map(Feed::rest).toList();
    assertThat(answers.get(0)).map(ResumingTest::typeOf).containsExactly("hello", "gap", "closed");
    assertThat(
            answers.stream().map(all -> all.toString().replaceAll("[-0-9a-f]{36}", "")).distinct())
        .hasSize(1);
  }

  @Test
  void idsAndGapsAreTheSameWhateverOthersGet() throws IOException {
    assertThat(resumedBeside(0)).contains("gap", "match").isEqualTo(resumedBeside(50));
  }

  private String resumedBeside(int secrets) throws IOException {
    start(builder().limit(GatewayLimit.TOTAL_BACKLOG_BYTES, 30_000));
    fleet.put("/v1/policies", "{`policies`: {}}").expect(200);
    assign("7", "for-a");
    assign("9", "for-b");
    b.subscribe("[]");
    JsonNode hello = a.open(Feed.Kind.SOCKET, pathFor(a, Carries.ALL)).next();
    for (int round = 0; round < 3; round++) {
      publish("[" + "{`id`: `9`},".repeat(secrets) + "{`id`: `7`},".repeat(5) + "{`id`: `7`}]");
    }
    assertThat(defcon.awaitIdle(DAY)).isTrue();
    Feed feed = resume(a, Feed.Kind.SOCKET, "/v1/events", hello);
    gateway.close();
    return feed.rest().toString().replaceAll("[-0-9a-f]{36}", "");
  }

  @Test
  void anAnonymousStreamIsResumedOnlyByItsIdAndWithItsSelector() throws IOException {
    startOpen(builder().group("guests", Group.create().subscribe()).anonymous(Client.in("guests")));
    JsonNode hello = nobody.open(Feed.Kind.SOCKET, OWN).next();
    publishRange(1, 2);

    Feed stranger = nobody.open(Feed.Kind.SOCKET, OWN);
    Feed changed = resume(nobody, Feed.Kind.SOCKET, "/v1/events?selector=n%3E0", hello);
    Feed same = resume(nobody, Feed.Kind.SOCKET, OWN, hello);

    assertThat(stranger.next().get("id").asText()).endsWith(".0");
    assertThat(allEventsOf(same)).hasSize(2);
    assertThat(allEventsOf(stranger)).isEmpty();
    assertThat(changed.rest()).map(ResumingTest::typeOf).containsExactly("hello", "gap", "closed");
  }

  @Test
  void aSubscriptionThatWaitsForItsStreamGivesWayToANewOneAndEndsInTime() throws IOException {
    startOpen(builder().limit(GatewayLimit.SUBSCRIPTIONS, 1));
    Feed first = a.open(Feed.Kind.SOCKET, OWN);
    JsonNode hello = first.next();
    first.drop();
    await(() -> a.post("/v1/subscriptions", "[]").status() == 201);
    a.delete("/v1/subscriptions/" + a.get("/v1/subscriptions").json().findValue("id").asText());

    Feed second = resume(a, Feed.Kind.SOCKET, OWN, hello);
    second.next();
    assertThat(typeOf(second.next())).isEqualTo("gap");
    second.drop();

    await(
        () -> {
          gateway.sweep(Instant.now().plusSeconds(61));
          return gateway.context.meters().subscriptions.sum() == 0;
        });
  }

  @Test
  void aSocketThatAnswersNoPingLosesItsPlaceThoughMatchesAreWrittenToIt() throws IOException {
    startOpen(builder().limit(GatewayLimit.STREAMS, 1));
    Feed dead = new Feed(a, Feed.Kind.SOCKET, OWN, true);
    Feed alive = b.watch("TRUE");
    Feed mute = both.watch(Feed.Kind.EVENT_STREAM, "TRUE");
    OpenStreams all = gateway.openStreams;
    List<StreamQueue> ofB = new ArrayList<>(all.of("b").streams());
    Instant[] now = {Instant.now()};

    await(
        () -> {
          publishRange(1, 1);
          all.sweep(now[0] = now[0].plusSeconds(15));
          await(() -> !ofB.get(0).awaitsPong());
          return all.of("a").streams().isEmpty();
        });

    a.watch("TRUE");
    assertThat(all.of("b").streams()).isEqualTo(Set.copyOf(ofB));
    assertThat(all.of("both").streams()).hasSize(1);
    assertThat(allEventsOf(alive)).hasSizeGreaterThan(3).isEqualTo(allEventsOf(mute));
    dead.drop();
  }
}
