package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A client whose filters cannot keep up loses its own subscriptions, and nobody else does. */
@org.junit.jupiter.api.Tag("slow")
class CostlyFiltersTest extends Fleet {
  private final Set<Limit> reached = ConcurrentHashMap.newKeySet();

  @Override
  Defcon.Builder runtime() {
    return super.runtime()
        .workers(1)
        .limits(
            Limits.defaults()
                .with(Limit.WORKER_TIME, Duration.ofMillis(20))
                .with(Limit.MAILBOX, 64)
                .with(Limit.LAG_TIME, Duration.ZERO))
        .listener(
            new Listener() {
              @Override
              public void onLimit(UnitInfo unit, Limit limit, String effect) {
                if (unit.name().equals("gateway/a")) {
                  reached.add(limit);
                }
              }
            });
  }

  @Test
  void itIsMovedAsideAndThenCutOff() throws IOException {
    startOpen(builder());
    String terms =
        IntStream.range(0, 250)
            .mapToObj(n -> "text LIKE '%w" + n + "x%'")
            .collect(Collectors.joining(" OR "));
    List<String> paths = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      paths.add(a.subscribe("{`selector`: `" + terms + " OR n = " + i + "`}"));
    }
    Feed greedy = a.open(Feed.Kind.values()[0], paths.get(0) + "/events");
    Feed away = a.open(Feed.Kind.SOCKET, "/v1/events");
    String id = away.next().get("id").asText();
    away.drop();
    Feed brisk = b.watch("TRUE");

    String event = "{`text`: `" + "earnings are up ".repeat(500) + "`}";
    for (int sent = 1; !reached.contains(Limit.LAG_TIME); sent++) {
      publish(event);
      assertThat(brisk.next().get("seq").asInt()).isEqualTo(sent);
    }

    List<JsonNode> got = greedy.rest();
    assertThat(got.get(got.size() - 1).get("reason").asText()).isEqualTo("too-slow");
    a.get(paths.get(1)).expect(404);
    Feed back = a.open(Feed.Kind.SOCKET, "/v1/events?after=" + id);
    back.next();
    assertThat(back.next().get("type").asText()).isEqualTo("gap");
    assertThat(reached).contains(Limit.WORKER_TIME);
  }
}
