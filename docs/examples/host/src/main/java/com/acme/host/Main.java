package com.acme.host;

import io.defcon.Event;
import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Auditor;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.micrometer.DefconMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;

/** Operates the unit of the first example, whose jar is the argument. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    Queue<Auditor.Entry> trail = new ConcurrentLinkedQueue<>();
    try (UnitJar jar = Sandbox.create().load(Path.of(args[0]));
        Defcon defcon = Defcon.builder().auditor(trail::add).measureUsage().build()) {
      operate(defcon, jar.unitClass("com.acme.Bargains"));
    }
    trail.forEach(entry -> System.out.println(entry.kind() + " " + entry.unit()));
  }

  private static void operate(Defcon defcon, Class<? extends Unit> type) {
    Tag acme = defcon.createTag("acme");
    Tag exchange = defcon.createTag("exchange");
    Port feed = defcon.openPort("feed", Label.endorsed(exchange));
    Port desk = defcon.openPort("desk", Label.secret(acme));
    Flow.Publisher<Event> buys = desk.publisher(Filter.exists("buy"));
    Printer printer = new Printer();
    buys.subscribe(printer);

    defcon.retain(Filter.eq("type", "tick"), "symbol", exchange);
    Event tick =
        feed.createEvent().addPart("type", "tick").addPart("symbol", "BAC").addPart("price", 15);
    feed.publish(tick);

    UnitSpec spec =
        UnitSpec.of(type)
            .input(Label.secret(acme).plusIntegrity(exchange))
            .config("limit", 14)
            .limits(Limits.defaults().with(Limit.SUBSCRIPTIONS, 100))
            .onFailure(FailurePolicy.restart(Duration.ofSeconds(1), Duration.ofMinutes(1)));
    UnitHandle unit = defcon.deploy("bargains", spec);
    unit.awaitStarted(Duration.ofSeconds(10));

    System.out.println(unit.explain(tick));

    // With a higher limit, the new version gets the retained tick.
    unit.replace(spec.config("limit", 16));
    printer.first.join();
    defcon.awaitIdle(Duration.ofSeconds(10));

    MeterRegistry registry = new SimpleMeterRegistry();
    DefconMetrics.of("main", defcon).bindTo(registry);
    DefconMetrics.of(unit).bindTo(registry);
    System.out.println(registry.get("defcon.unit.deliveries").functionCounter().count());
  }

  private static final class Printer implements Flow.Subscriber<Event> {
    final CompletableFuture<Event> first = new CompletableFuture<>();

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Event event) {
      System.out.println(event);
      first.complete(event);
    }

    @Override
    public void onError(Throwable cause) {
      first.completeExceptionally(cause);
    }

    @Override
    public void onComplete() {}
  }
}
