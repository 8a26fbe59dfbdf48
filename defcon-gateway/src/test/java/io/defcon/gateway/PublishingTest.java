package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PublishingTest extends Fleet {
  @Test
  void valuesComeBackAsTheyWereSent() throws IOException {
    startOpen(builder());
    Feed feed = a.watch(Feed.Kind.EVENT_STREAM, "big = 9007199254740993 AND fine > 0.1");
    String event =
        ("{`big`:9007199254740993,`huge`:-123456789012345678901234567890,`price`:13.80,`fine`:0.1000000000000000000001,"
                + "`far`:1E+400,`text`:`é😀\\n\\ndata: x\\r\\u0000\\\\`,`lone`:`\\uD800a\\uDC00`,``:true,`$x`:{`a`:[[],{},[1,`2`]]}}")
            .replace('`', '"');

    publish("\uFEFF" + event);

    assertThat(feed.nextText()).endsWith("\"event\":" + event + "}");
  }

  @Test
  void fieldsBecomePartsWithThePoliciesLabels() throws IOException {
    start();
    assign("truck-7", "for-a");
    CompletableFuture<List<Part>> parts = new CompletableFuture<>();
    defcon.tap(Filter.any(), event -> parts.complete(event.parts()));

    publish(
        "{`id`: `truck-7`, `n`: 1, `lat`: 51.0504, `gone`: null, `in`: {`gone`: null, `list`: [2]}}");

    assertThat(parts.join())
        .allMatch(part -> part.label().equals(Label.secret(tagA).plusIntegrity(genuine)))
        .map(Part::data)
        .containsExactly("truck-7", 1L, new BigDecimal("51.0504"), Map.of("list", List.of(2L)));
  }

  @Test
  void aBatchIsAnArrayOrLinesAndKeepsItsOrder() throws IOException {
    startOpen(builder());
    Feed feed = a.watch("TRUE");

    assertThat(fleet.post("/v1/events", "[{`n`: 1}, {`n`: 2}]").body())
        .isEqualTo("{\"accepted\":2}");
    assertThat(fleet.post("/v1/events", "[]").body()).isEqualTo("{\"accepted\":0}");
    fleet
        .with("Content-Type", "application/x-ndjson; charset=UTF-8")
        .post("/v1/events", "{`n`: 3}\r\n\n{`n`: 4}\n")
        .expect(202);

    assertThat(allEventsOf(feed)).containsExactly("{`n`:1}", "{`n`:2}", "{`n`:3}", "{`n`:4}");
  }

  @Test
  void aBatchWithOneFaultPublishesNothingAndSaysWhere() throws IOException {
    start();
    assign("ok", "public");
    Feed feed = a.watch("TRUE");
    Map<String, String> faults =
        Map.of(
            "{`id`: `ok`, `x`: {`y`: [1, null]}}", "'/1/x/y/1' is null",
            "{`id`: `ok`, `id`: `other`}", "'/1/id' is given twice",
            "{`id`: null, `id`: `ok`}", "given twice",
            "{`id`: `ok`, `x`: 1e1001}", "exponent",
            "{`id`: `ok`, `x`: 1e99999999999}", "exponent",
            "{`x`: null}", "no field",
            "[{`id`: `ok`}]", "not a JSON object",
            "null", "not a JSON object");

    faults.forEach(
        (bad, detail) ->
            assertThat(
                    fleet
                        .post("/v1/events", "[{`id`: `ok`}, " + bad + "]")
                        .problem(400, detail)
                        .get("index")
                        .asInt())
                .isEqualTo(1));
    assertThat(
            fleet
                .post("/v1/events", "[{`id`: `ok`}, {`id`: `new`}]")
                .problem(403, "No policy")
                .get("index")
                .asInt())
        .isEqualTo(1);
    for (String bad : List.of("{`n`: 01}", "{`" + "k".repeat(1_025) + "`: 1}")) {
      JsonNode problem = fleet.post("/v1/events", "[{`id`: `ok`}, " + bad + "]").json();
      assertThat(problem.get("index").asInt()).isEqualTo(1);
    }
    assertThat(allEventsOf(feed)).isEmpty();
  }

  @Test
  void whatIsNotStrictJsonIsRefused() throws IOException {
    startOpen(builder());

    fleet.post("/v1/events", " ").problem(400, "empty");
    fleet.post("/v1/events", "{`n`: 1} {`n`: 2}").problem(400, "application/x-ndjson");
    for (String bad :
        List.of(
            "{`n`: 1",
            "[{`n`: 1},",
            "{`n`: NaN}",
            "{`n`: 01}",
            "{n: 1}",
            "{`n`: 1,}",
            "{`n`: 1 /**/}")) {
      assertThat(fleet.post("/v1/events", bad).problem(400, "line 1, column").toString())
          .doesNotContain("Feature", "Source");
    }
    fleet
        .send(
            "POST",
            "/v1/events",
            HttpRequest.BodyPublishers.ofByteArray(
                new byte[] {'{', '"', (byte) 0xe9, '"', ':', '1', '}'}))
        .problem(400, "not UTF-8 at byte 2");
    fleet.with("Content-Encoding", "gzip").post("/v1/events", "{}").problem(415, "compressed");
    fleet
        .with("Content-Type", "application/json; charset=latin1")
        .post("/v1/events", "{}")
        .problem(415, "UTF-8");
    fleet.post("/v1/events?audience=for-a", "{`n`: 1}").problem(400, "no parameter 'audience'");
    fleet.get("/v2/events").problem(404, "/openapi.json");
    assertThat(fleet.delete("/v1/events").expect(405).header("Allow")).isEqualTo("GET, POST");
  }

  @Test
  void aClientsTextStaysInTheBody() throws IOException {
    start();

    Peer.Reply reply =
        fleet.put("/v1/policies/p", "{`audience`: `x\\r\\nSet-Cookie: y`, `constraints`: []}");

    reply.problem(403, "x\r\nSet-Cookie: y");
    assertThat(reply.headers().map().keySet())
        .containsOnly(
            "cache-control", "content-length", "content-type", "date", "x-content-type-options");
    assertThat(notices).isEmpty();
  }
}
