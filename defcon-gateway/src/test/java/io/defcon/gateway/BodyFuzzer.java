package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.SubscriptionOptions;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.BodyParser;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.policy.EventLabeller;
import io.defcon.gateway.internal.policy.PolicyRule;
import io.defcon.gateway.internal.policy.PolicySet;
import io.defcon.gateway.internal.policy.PolicyUsage;
import io.defcon.gateway.internal.stream.MatchRenderer;
import io.defcon.gateway.internal.stream.StreamMessage;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Any body is refused as a problem, or is read. An event that is read comes through labelling and
 * writing whole for a reader with every tag, and without the hidden paths for one with none.
 */
public final class BodyFuzzer {
  static final AtomicInteger ROUND_TRIPS = new AtomicInteger();

  private static final LimitValues LIMITS = new LimitValues(Map.of());
  private static final Defcon DEFCON = Defcon.builder().build();
  private static final Label SECRET = Label.secret(DEFCON.createTag("secret"));
  private static final Port IN = DEFCON.openPort("in", Label.PUBLIC);
  private static final List<String> HIDDEN = List.of("h", "a.h", "a.a.h");
  private static final EventLabeller LABELLER =
      new EventLabeller(IN, Map.of("public", Label.PUBLIC, "secret", SECRET), "public");
  private static final PolicySet POLICIES =
      new PolicySet(
          List.of(new PolicyRule("secret", Filter.any()).withFields(HIDDEN)), new TreeMap<>());
  private static final Filter LEAK =
      HIDDEN.stream().map(Filter::exists).reduce(Filter::or).orElseThrow();
  private static final MatchRenderer RENDERER = new MatchRenderer(LIMITS, notice -> {});
  private static final PolicyUsage USAGE = new PolicyUsage("in", POLICIES, notice -> {});
  private static final BlockingQueue<List<Part>> OUT = new LinkedBlockingQueue<>();

  static {
    Port cleared = DEFCON.openPort("out", SECRET);
    cleared.subscribe(
        Filter.any(),
        SubscriptionOptions.defaults().inline(),
        event -> OUT.add(cleared.parts(event)));
  }

  private BodyFuzzer() {}

  public static void fuzzerTestOneInput(byte[] body) throws InterruptedException {
    try {
      Object policy = BodyParser.request(ByteBuffer.wrap(body), LIMITS);
      PolicySet set =
          POLICIES.with(new TreeMap<>(Map.of("p", PolicySet.Installed.of(policy, LIMITS))));
      checkStored(set);
    } catch (HttpProblem refused) {
      assertThat(refused.status).isBetween(400, 499);
    }
    List<Map<String, Object>> events;
    try {
      events = BodyParser.events(ByteBuffer.wrap(body), false, LIMITS);
    } catch (HttpProblem refused) {
      assertThat(refused.status).isBetween(400, 499);
      return;
    }
    for (Map<String, Object> fields : events) {
      Event event;
      try {
        event = LABELLER.label(fields, POLICIES, USAGE);
      } catch (HttpProblem refused) {
        assertThat(refused).hasMessageContaining("Spell the two alike");
        continue;
      }
      assertThat(IN.matches(event, LEAK)).isFalse();
      IN.publish(event);
      StringBuilder message = new StringBuilder();
      for (ByteBuffer piece :
          StreamMessage.at(0, RENDERER.render(OUT.take())).between("", null, "")) {
        message.append(UTF_8.decode(piece));
      }
      assertThat(Peer.parse(message.toString()).get("event"))
          .isEqualTo(Peer.parse(new String(GatewayJson.write(fields), UTF_8)));
      ROUND_TRIPS.incrementAndGet();
    }
  }

  /** A policy that was taken must be read again after a restart. */
  private static void checkStored(PolicySet set) {
    try {
      Object stored =
          BodyParser.request(
              ByteBuffer.wrap(GatewayJson.write(Map.of("policies", set.sources()))),
              LimitValues.widest());
      assertThat(
              set.with(
                      PolicySet.parse(
                          (Map<?, ?>) ((Map<?, ?>) stored).get("policies"),
                          one -> PolicySet.Installed.stored(one, LimitValues.widest())))
                  .etag)
          .isEqualTo(set.etag);
    } catch (HttpProblem problem) {
      throw new AssertionError(problem);
    }
  }
}
