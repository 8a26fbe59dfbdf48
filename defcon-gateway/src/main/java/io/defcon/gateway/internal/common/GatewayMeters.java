package io.defcon.gateway.internal.common;

import io.defcon.host.Defcon;
import io.defcon.micrometer.DefconMetrics;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** The gateway's counts and the runtime's, for operators. No name or label comes from a client. */
public final class GatewayMeters {
  private static final String PREFIX = "defcon.gateway.";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Integer, LongAdder> responses = new ConcurrentHashMap<>();

  public final LongAdder published = counter("published.events");
  public final LongAdder sent = counter("sent.messages");
  public final LongAdder cutOff = counter("cut.off.streams");
  public final LongAdder failedHandshakes = counter("failed.handshakes");
  public final LongAdder subscriptions = new LongAdder();

  public GatewayMeters(Defcon defcon) {
    DefconMetrics.of("gateway", defcon).bindTo(registry);
    gauge("subscriptions", subscriptions::sum);
  }

  private LongAdder counter(String name, String... tags) {
    LongAdder count = new LongAdder();
    FunctionCounter.builder(PREFIX + name, count, LongAdder::sum).tags(tags).register(registry);
    return count;
  }

  public void gauge(String name, Supplier<Number> value) {
    Gauge.builder(PREFIX + name, value).register(registry);
  }

  public void answered(int status) {
    responses
        .computeIfAbsent(status, code -> counter("responses", "status", code.toString()))
        .increment();
  }

  public String scrape() {
    return registry.scrape();
  }
}
