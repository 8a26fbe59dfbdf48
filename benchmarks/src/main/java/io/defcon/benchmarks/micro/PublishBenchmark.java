package io.defcon.benchmarks.micro;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** From a port's {@code publish} to a handler on the worker, and back, one event at a time. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls start.
public class PublishBenchmark {
  private final TradeCounter counter = new TradeCounter();
  private Defcon defcon;
  private Port port;

  /** Opens a secret port that reads its own events. */
  @Setup
  public void start() {
    defcon = Defcon.builder().build();
    port = defcon.openPort("host", Label.secret(defcon.createTag("secret")));
    port.subscribe(
        Filter.eq("symbol", "BAC"),
        SubscriptionOptions.defaults().inline(),
        event -> counter.onTrade(event.getString("symbol")));
  }

  /** One event. */
  @Benchmark
  public void publishToHandler() {
    long next = counter.trades() + 1;
    port.publish(port.createEvent().addPart("symbol", "BAC"));
    counter.await(next, Thread::onSpinWait);
  }

  /** Closes the runtime. */
  @TearDown
  public void stop() {
    defcon.close();
  }
}
