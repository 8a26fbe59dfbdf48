package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SecrecyTest extends Fleet {
  @ParameterizedTest
  @EnumSource
  void aCustomerGetsItsOwnTrucksWhateverItAsksFor(Feed.Kind kind) throws IOException {
    start();
    assign("truck-7", "for-a");
    assign("truck-9", "for-b");
    Feed all = a.watch(kind, "TRUE");
    List<Feed> prying =
        Stream.of("id = 'truck-9'", "id <> 'truck-7'", "id IS NULL", "NOT lat = 1", "lat > 1")
            .map(selector -> a.watch(kind, selector))
            .toList();
    Feed ofB = b.watch(kind, "TRUE");
    Feed ofRival = rival.watch(kind, "TRUE");

    publish("[{`id`: `truck-9`, `lat`: 2}, {`id`: `truck-7`, `lat`: 1}, {`id`: `truck-9`}]");

    JsonNode first = all.next();
    assertThat(first.at("/event/id").asText()).isEqualTo("truck-7");
    assertThat(first.get("seq").asInt()).as("no gap where b's event was").isEqualTo(1);
    assertThat(allEventsOf(all)).isEmpty();
    assertThat(prying).allSatisfy(feed -> assertThat(allEventsOf(feed)).isEmpty());
    assertThat(allEventsOf(ofB)).containsExactly("{`id`:`truck-9`,`lat`:2}", "{`id`:`truck-9`}");
    assertThat(allEventsOf(ofRival)).isEmpty();
  }

  @Test
  void wherePoliciesOverlapAReaderNeedsAllTheirAudiences() throws IOException {
    startOpen(builder());
    assign("truck-7", "for-a");
    fleet.put("/v1/policies/north", "{`audience`: `for-b`, `selector`: `lat > 60`}").expect(201);
    List<Feed> feeds = Stream.of(rival, a, b, both).map(peer -> peer.watch("TRUE")).toList();

    publish("[{`id`: `truck-7`, `lat`: 61}, {`id`: `truck-7`}, {`lat`: 61}, {`lat`: 1}]");

    assertThat(feeds.stream().map(feed -> allEventsOf(feed).size())).containsExactly(1, 2, 2, 4);
  }

  @Test
  void aHiddenFieldCanNeitherBeReadNorFoundByAFilter() throws IOException {
    start();
    assign("truck-7", "for-a");
    hide("`cargo`");
    Feed all = a.watch("TRUE");
    Feed absent = a.watch("cargo IS NULL");
    List<Feed> guesses =
        Stream.of("cargo IS NOT NULL", "cargo.value = 9", "NOT cargo.value = 9", "cargo.value > 0")
            .map(a::watch)
            .toList();
    Feed ofCustoms = customs.watch("cargo.value = 9");

    publish("{`id`: `truck-7`, `cargo`: {`value`: 9}, `cargo.value`: 9, `cargoes`: 1}");

    assertThat(allEventsOf(all)).containsExactly("{`id`:`truck-7`,`cargoes`:1}");
    assertThat(allEventsOf(absent)).hasSize(1);
    assertThat(guesses).allSatisfy(feed -> assertThat(allEventsOf(feed)).isEmpty());
    assertThat(allEventsOf(ofCustoms))
        .containsExactly("{`id`:`truck-7`,`cargo`:{`value`:9},`cargo.value`:9,`cargoes`:1}");
  }

  @Test
  void aNestedFieldIsHiddenAloneAndAnArrayWhole() throws IOException {
    startOpen(builder());
    hide("`cargo.price`, `cargo.owner.name`, `stops.0.price`");
    Feed plain = a.watch("cargo.kind = 'tea' AND cargo.price IS NULL AND stops IS NULL");
    Feed cleared = customs.watch("cargo.kind = 'tea' AND cargo.price.net = 9 AND stops.0.at = 1");

    publish(
        "{`cargo`: {`kind`: `tea`, `owner`: {`land`: `DE`, `name`: `N`}, `price`: {`net`: 9}, `owner.name`: `N`}, `stops`: [{`at`: 1}]}");

    assertThat(allEventsOf(plain))
        .containsExactly("{`cargo`:{`kind`:`tea`,`owner`:{`land`:`DE`}}}");
    JsonNode match = cleared.next();
    assertThat(match.has("versions")).isFalse();
    assertThat(match.get("event").toString().replace('"', '`'))
        .isEqualTo(
            "{`cargo`:{`kind`:`tea`,`owner`:{`land`:`DE`,`name`:`N`},`price`:{`net`:9},`owner.name`:`N`},`stops`:[{`at`:1}]}");
  }

  @Test
  void anObjectWithOnlyHiddenMembersIsAsOneThatIsEmptyOrMissing() throws IOException {
    startOpen(builder());
    hide("`alarm.why.text`");
    Feed plain = a.watch("alarm IS NULL");
    Feed cleared = customs.watch("TRUE");
    List<String> sent =
        List.of(
            "{`n`:1,`alarm`:{`why`:{`text`:1}}}",
            "{`n`:1,`alarm`:{`why`:{}}}",
            "{`n`:1,`alarm`:{}}",
            "{`n`:1}");

    sent.forEach(this::publish);

    assertThat(allEventsOf(plain)).hasSize(4).containsOnly("{`n`:1}");
    assertThat(allEventsOf(cleared)).isEqualTo(sent);
  }

  @Test
  void aFieldsAudienceDoesNotOpenTheEventToItsReaders() throws IOException {
    start();
    assign("truck-7", "for-a");
    fleet
        .put("/v1/policies/f", "{`audience`: `for-b`, `constraints`: [], `fields`: [`x`]}")
        .expect(201);
    Feed ofB = b.watch("TRUE");
    Feed ofBoth = both.watch("TRUE");

    publish("{`id`: `truck-7`, `x`: 1}");

    assertThat(allEventsOf(ofB)).isEmpty();
    assertThat(allEventsOf(ofBoth)).containsExactly("{`id`:`truck-7`,`x`:1}");
  }

  /**
   * Two days differ in all that a may not see: b's trucks, hidden fields, others' subscriptions.
   */
  @Test
  void allThatACustomerObservesIsTheSameWhateverTheSecretsAre() throws IOException {
    List<String> quiet = observedByA(null);

    assertThat(quiet).hasSizeGreaterThan(100).isEqualTo(observedByA(new Random(1)));
  }

  private List<String> observedByA(Random secrets) throws IOException {
    start();
    fleet.put("/v1/policies", "{`policies`: {}}").expect(200);
    assign("truck-7", "for-a");
    assign("truck-9", "for-b");
    hide("`value`, `cargo.price`");
    List<String> paths =
        Stream.of(
                "TRUE", "value > 5 OR n > 20", "cargo.price IS NULL", "NOT value = 3", "id <> 'x'")
            .map(selector -> a.subscribe("{`selector`: `" + selector + "`}"))
            .toList();
    List<Feed> feeds =
        paths.stream().map(path -> a.open(Feed.Kind.SOCKET, path + "/events")).toList();
    for (int n = 0; n < 40; n++) {
      int secret = secrets == null ? 0 : secrets.nextInt(10);
      if (secret > 4) {
        b.subscribe("[]");
        publish("{`id`: `truck-9`, `n`: " + n + "}");
      }
      publish(
          secret == 0
              ? "{`id`: `truck-7`, `cargo`: {`kind`: 1}, `n`: %d}".formatted(n)
              : "{`value`: %d, `id`: `truck-7`, `cargo`: {`price`: 2, `kind`: 1}, `n`: %d}"
                  .formatted(secret, n));
    }
    assertThat(defcon.awaitIdle(DAY)).isTrue();
    List<String> seen =
        new ArrayList<>(List.of(a.get("/v1/subscriptions").body(), a.get("/v1/me").body()));
    gateway.close();
    feeds.forEach(
        feed -> Stream.generate(feed::nextText).takeWhile(Objects::nonNull).forEach(seen::add));
    return seen.stream().map(text -> text.replaceAll("[-0-9a-f]{36}", "ID")).toList();
  }

  @Test
  void anothersSubscriptionIsAsOneThatNeverWas() throws IOException {
    start();
    String ofB = b.subscribe("{`selector`: `plan = 'takeover'`}");
    String never = "/v1/subscriptions/" + UUID.randomUUID();

    assertThat(a.get("/v1/subscriptions").body()).isEqualTo("{\"subscriptions\":[]}");
    assertThat(a.get(ofB).expect(404).body()).isEqualTo(a.get(never).body());
    assertThat(a.get(ofB + "/events").expect(404).body())
        .isEqualTo(a.get(never + "/events").body());
    assertThat(a.delete(ofB).expect(404).body()).isEqualTo(a.delete(never).body());
    assertThatThrownBy(() -> a.open(Feed.Kind.SOCKET, ofB + "/events"))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            e -> assertThat(e.getResponse().statusCode()).isEqualTo(404));
    assertThat(b.get(ofB).expect(200).body()).contains("takeover");
  }

  @Test
  void anAudienceOrTagThatIsForbiddenIsAsOneThatNeverWas() throws IOException {
    start();
    String policy = "{`audience`: `%s`, `constraints`: []}";
    String subscription = "{`constraints`: [], `endorsedBy`: [`%s`]}";

    assertThat(rival.put("/v1/policies/p", policy.formatted("for-b")).expect(403).body())
        .isEqualTo(
            rival
                .put("/v1/policies/p", policy.formatted("for-x"))
                .body()
                .replace("for-x", "for-b"));
    assertThat(b.post("/v1/subscriptions", subscription.formatted("genuine")).expect(403).body())
        .isEqualTo(
            b.post("/v1/subscriptions", subscription.formatted("x-x"))
                .body()
                .replace("x-x", "genuine"));
  }

  @Test
  void aPublisherCannotTellWhetherAnyoneListens() throws IOException {
    startOpen(builder());
    Peer.Reply unheard = fleet.post("/v1/events", "{`n`: 1}");
    Feed feed = a.watch("TRUE");
    Peer.Reply heard = fleet.post("/v1/events", "{`n`: 1}");

    assertThat(feed.next().has("event")).isTrue();
    assertThat(heard.body()).isEqualTo(unheard.body());
    assertThat(heard.headers().map().keySet()).isEqualTo(unheard.headers().map().keySet());
  }

  @Test
  void aPolicyGovernsItsPublishersEventsOnly() throws IOException {
    start();
    assign("truck-7", "for-b");
    rival.put("/v1/policies/truck-7-for-b", "{`audience`: `for-a`, `constraints`: []}").expect(201);
    Feed ofA = a.watch("TRUE");
    Feed ofB = b.watch("TRUE");

    publish("{`id`: `truck-7`, `by`: `fleet`}");
    rival.post("/v1/events", "{`id`: `truck-7`, `by`: `rival`}").expect(202);

    assertThat(rival.get("/v1/policies").body()).doesNotContain("\"for-b\"");
    assertThat(allEventsOf(ofA)).containsExactly("{`id`:`truck-7`,`by`:`rival`}");
    assertThat(allEventsOf(ofB)).containsExactly("{`id`:`truck-7`,`by`:`fleet`}");
  }

  @Test
  void aForgeryLacksTheEndorsement() throws IOException {
    startOpen(builder());
    rival.put("/v1/policies/all", "{`audience`: `public`, `constraints`: []}").expect(201);
    Feed stored =
        a.open(
            Feed.Kind.SOCKET,
            a.subscribe("{`constraints`: [], `endorsedBy`: [`genuine`]}") + "/events");
    Feed passing = a.open(Feed.Kind.EVENT_STREAM, "/v1/events?selector=TRUE&endorsedBy=genuine");

    rival.post("/v1/events", "{`by`: `rival`, `$tag`: `genuine`}").expect(202);
    publish("{`by`: `fleet`}");

    assertThat(allEventsOf(stored)).containsExactly("{`by`:`fleet`}");
    assertThat(allEventsOf(passing)).containsExactly("{`by`:`fleet`}");
  }

  private void hide(String fields) {
    fleet
        .put(
            "/v1/policies/hide",
            "{`audience`: `for-customs`, `constraints`: [], `fields`: [" + fields + "]}")
        .expect(201);
  }
}
