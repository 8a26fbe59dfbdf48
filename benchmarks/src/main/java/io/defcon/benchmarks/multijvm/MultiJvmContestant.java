package io.defcon.benchmarks.multijvm;

import io.defcon.benchmarks.peers.PeerContestant;
import io.defcon.benchmarks.workload.Contestant;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.benchmarks.workload.TradeCounter;
import io.defcon.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The feed and the broker in this JVM, and each trader with its monitor in another. */
public final class MultiJvmContestant implements Contestant {
  /** How the JVMs talk. */
  public enum Transport {
    TCP,
    AERON
  }

  /** As small and quick to start as a JVM gets without losing its optimising compiler. */
  private static final List<String> LEAN =
      List.of("-Xmx16m", "-Xss256k", "-XX:+UseSerialGC", "-XX:-UsePerfData");

  private final Workload workload;
  private final TradeCounter counter;
  private final boolean filtered;
  private final TraderLink link;
  private final List<Process> processes = new ArrayList<>();
  private final PeerContestant.Broker broker = new PeerContestant.Broker();
  private final int[] signals;
  private final Thread brokerThread = new Thread(this::runBroker, "broker");
  private volatile boolean closed;

  /** Starts the JVMs. Unless the feed {@code filters}, each gets every tick. */
  public MultiJvmContestant(
      Workload workload, TradeCounter counter, Transport transport, boolean filters)
      throws IOException {
    this.workload = workload;
    this.counter = counter;
    this.filtered = filters;
    this.signals = new int[workload.traders.size()];
    this.link = transport == Transport.TCP ? new TcpLink() : new AeronLink();
    List<Integer> channels =
        workload.traders.stream().map(trader -> channelOf(trader.first())).toList();
    for (int place = 0; place < channels.size(); place++) {
      processes.add(
          Jvm.command(
                  LEAN,
                  List.of(),
                  TraderProcess.class,
                  transport,
                  link.address(),
                  channels.size(),
                  place,
                  channels.get(place))
              .start());
    }
    link.connect(channels);
    brokerThread.setDaemon(true);
    brokerThread.start();
  }

  private int channelOf(int symbol) {
    return filtered ? symbol / 2 : 0;
  }

  private void runBroker() {
    TraderLink.Sink sink =
        (place, signalsSoFar, price) -> {
          Workload.Trader trader = workload.traders.get(place);
          signals[place] = signalsSoFar;
          PeerContestant.Trade trade =
              broker.on(
                  new PeerContestant.Order(
                      Workload.symbol(trader.first()), trader.buying(), price, trader.name()));
          if (trade != null) {
            counter.onTrade(trade.symbol());
          }
        };
    try {
      while (!closed) {
        link.pollOrders(sink);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void tick(int symbol, double price) {
    try {
      link.sendTick(channelOf(symbol), symbol, price);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Workload.Counts counts() {
    long trades = counter.trades();
    return new Workload.Counts(IntStream.of(signals).asLongStream().sum(), broker.orders(), trades);
  }

  @Override
  public void close() {
    closed = true;
    try {
      brokerThread.join();
      for (Process process : processes) {
        process.destroyForcibly().waitFor();
      }
      link.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
