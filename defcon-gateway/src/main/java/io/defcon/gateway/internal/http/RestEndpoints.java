package io.defcon.gateway.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.BodyParser;
import io.defcon.gateway.internal.json.RequestObject;
import io.defcon.gateway.internal.policy.ClientPublisher;
import io.defcon.gateway.internal.policy.PolicySet;
import io.defcon.gateway.internal.stream.ClientSubscriber;
import io.defcon.gateway.internal.stream.ClientSubscription;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** The requests that are answered at once: events, subscriptions and policies. */
final class RestEndpoints {
  private final LimitValues limits;
  private final RequestScheduler scheduler;

  RestEndpoints(LimitValues limits, RequestScheduler scheduler) {
    this.limits = limits;
    this.scheduler = scheduler;
  }

  void publish(ClientCall call) {
    ClientPublisher publisher = call.account().publisher();
    boolean lines = BodyCollector.isLines(call.exchange());
    scheduler.withBody(
        call,
        false,
        body -> {
          List<Map<String, Object>> events = BodyParser.events(body, lines, limits);
          call.account().quota.spendEvents(events.size());
          publisher.publish(events, ifMatch(call));
          call.exchange()
              .answer(
                  202, WebExchange.JSON, ("{\"accepted\":" + events.size() + "}").getBytes(UTF_8));
        });
  }

  void listSubscriptions(ClientCall call) {
    ClientSubscriber subscriber = call.account().named().subscriber();
    scheduler.heavy(
        call,
        () ->
            call.exchange()
                .answer(
                    200,
                    Map.of(
                        "subscriptions",
                        subscriber.list().stream().map(ClientSubscription::describe).toList())));
  }

  void subscribe(ClientCall call) {
    ClientSubscriber subscriber = call.account().named().subscriber();
    withJson(
        call,
        false,
        json -> {
          ClientSubscription made = subscriber.create(subscriber.parse(json));
          call.exchange()
              .response
              .getHeaders()
              .put(HttpHeader.LOCATION, "/v1/subscriptions/" + made.id);
          call.exchange().answer(201, made.describe());
        });
  }

  void showSubscription(ClientCall call) {
    call.exchange().answer(200, call.account().named().subscriber().find(call.item()).describe());
  }

  void unsubscribe(ClientCall call) {
    call.account().named().subscriber().delete(call.item());
    call.exchange().answerNothing();
  }

  void listPolicies(ClientCall call) {
    PolicySet policies = call.account().named().publisher().policies();
    scheduler.heavy(
        call, () -> tagged(call, policies).answer(200, Map.of("policies", policies.sources())));
  }

  void replacePolicies(ClientCall call) {
    ClientPublisher publisher = call.account().named().publisher();
    withJson(
        call,
        true,
        json -> {
          SortedMap<String, PolicySet.Installed> wanted =
              PolicySet.parse(
                  new RequestObject(json, "the body", "policies")
                      .get("policies", Map.class, "an object"),
                  one -> PolicySet.Installed.of(one, limits));
          wanted.forEach(publisher::checkAudience);
          PolicySet policies =
              publisher.change(
                  ifMatch(call),
                  installed -> {
                    installed.clear();
                    installed.putAll(wanted);
                  });
          tagged(call, policies).answer(200, Map.of("policies", policies.sources()));
        });
  }

  void showPolicy(ClientCall call) {
    PolicySet policies = call.account().named().publisher().policies();
    PolicySet.Installed policy = policies.installed.get(call.item());
    if (policy == null) {
      throw noSuchPolicy();
    }
    scheduler.heavy(call, () -> tagged(call, policies).answer(200, policy.source()));
  }

  void installPolicy(ClientCall call) {
    ClientPublisher publisher = call.account().named().publisher();
    String name = PolicySet.checkedName(call.item());
    withJson(
        call,
        true,
        json -> {
          PolicySet.Installed policy = PolicySet.Installed.of(json, limits);
          publisher.checkAudience(name, policy);
          AtomicBoolean isNew = new AtomicBoolean();
          PolicySet policies =
              publisher.change(
                  ifMatch(call), installed -> isNew.set(installed.put(name, policy) == null));
          tagged(call, policies).answer(isNew.get() ? 201 : 200, policy.source());
        });
  }

  void removePolicy(ClientCall call) {
    ClientPublisher publisher = call.account().named().publisher();
    scheduler.heavy(
        call,
        () -> {
          PolicySet policies =
              publisher.change(
                  ifMatch(call),
                  installed -> {
                    if (installed.remove(call.item()) == null) {
                      throw noSuchPolicy();
                    }
                  });
          tagged(call, policies).answerNothing();
        });
  }

  private static HttpProblem noSuchPolicy() {
    return new HttpProblem(404, "You have no such policy. /v1/policies lists yours.");
  }

  private static @Nullable String ifMatch(ClientCall call) {
    return call.exchange().header(HttpHeader.IF_MATCH);
  }

  private static WebExchange tagged(ClientCall call, PolicySet policies) {
    call.exchange().response.getHeaders().put(HttpHeader.ETAG, policies.etag);
    return call.exchange();
  }

  private void withJson(ClientCall call, boolean heavy, Consumer<Object> then) {
    if (BodyCollector.isLines(call.exchange())) {
      throw new HttpProblem(
          415, "Only events come as lines. Send 'Content-Type: application/json'.");
    }
    scheduler.withBody(call, heavy, body -> then.accept(BodyParser.request(body, limits)));
  }
}
