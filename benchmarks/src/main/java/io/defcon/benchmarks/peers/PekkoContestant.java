package io.defcon.benchmarks.peers;

import com.typesafe.config.ConfigFactory;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/**
 * Pekko's typed actors at their best: the feed tells each monitor directly, and an actor takes many
 * messages in a turn from the quickest mailbox.
 */
public final class PekkoContestant extends PeerContestant {
  private static final String SETTINGS =
      """
      pekko.loglevel = ERROR
      pekko.actor.default-dispatcher.throughput = 1000
      pekko.actor.default-dispatcher.fork-join-executor { parallelism-min = THREADS, parallelism-max = THREADS }
      """;

  private final ActorSystem<Void> system;
  private final List<List<ActorRef<Tick>>> monitors =
      Stream.<List<ActorRef<Tick>>>generate(ArrayList::new).limit(Workload.SYMBOLS).toList();

  /** Starts the actors on that many threads. */
  public PekkoContestant(Workload workload, TradeCounter counter, int threads) {
    super(counter);
    CompletableFuture<Boolean> wired = new CompletableFuture<>();
    system =
        ActorSystem.create(
            Behaviors.setup(
                context -> {
                  wire(context, workload);
                  wired.complete(true);
                  return Behaviors.empty();
                }),
            "benchmark",
            ConfigFactory.parseString(SETTINGS.replace("THREADS", String.valueOf(threads))));
    wired.join();
  }

  private void wire(
      org.apache.pekko.actor.typed.javadsl.ActorContext<Void> context, Workload workload) {
    ActorRef<Trade> trades =
        context.spawnAnonymous(
            Behaviors.<Trade>receiveMessage(
                trade -> {
                  counter.onTrade(trade.symbol());
                  return Behaviors.same();
                }));
    ActorRef<Order> orders = context.spawnAnonymous(stage(broker::on, trades));
    for (Workload.Trader trader : workload.traders) {
      ActorRef<Signal> signals = context.spawnAnonymous(stage(newTrader(trader)::on, orders));
      Monitor monitor = new Monitor(trader);
      ActorRef<Tick> ticks =
          context.spawnAnonymous(
              stage((Tick tick) -> monitor.on(tick.symbol(), tick.price()), signals));
      monitors.get(trader.first()).add(ticks);
      monitors.get(trader.first() + 1).add(ticks);
    }
  }

  private static <I, O> Behavior<I> stage(Function<I, @Nullable O> step, ActorRef<O> next) {
    return Behaviors.receiveMessage(
        message -> {
          O result = step.apply(message);
          if (result != null) {
            next.tell(result);
          }
          return Behaviors.same();
        });
  }

  @Override
  public void tick(int symbol, double price) {
    Tick tick = new Tick(symbol, price);
    for (ActorRef<Tick> monitor : monitors.get(symbol)) {
      monitor.tell(tick);
    }
  }

  @Override
  public void close() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
