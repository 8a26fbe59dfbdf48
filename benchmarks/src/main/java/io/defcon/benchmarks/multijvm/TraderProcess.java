package io.defcon.benchmarks.multijvm;

import io.defcon.benchmarks.peers.PeerContestant;
import io.defcon.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.UnaryOperator;

/** One trader with its monitor, in a JVM of its own. It ends when its standard input does. */
public final class TraderProcess {
  private TraderProcess() {}

  /** Takes the transport, its address, the number of traders, this one's place and its channel. */
  public static void main(String[] arguments) throws IOException {
    Thread orphaned = new Thread(TraderProcess::endWithParent);
    orphaned.setDaemon(true);
    orphaned.start();
    int place = Integer.parseInt(arguments[3]);
    Workload.Trader self = new Workload(Integer.parseInt(arguments[2])).traders.get(place);
    PeerContestant.Monitor monitor = new PeerContestant.Monitor(self);
    PeerContestant.Trader trader = new PeerContestant.Trader(self);
    UnaryOperator<TraderLink.Sink> desk =
        orders ->
            (symbol, unused, price) -> {
              PeerContestant.Signal signal =
                  symbol / 2 == self.first() / 2 ? monitor.on(symbol, price) : null;
              if (signal != null) {
                double limit = trader.on(signal).price();
                orders.accept(place, (int) trader.signals(), limit);
              }
            };
    if (MultiJvmContestant.Transport.valueOf(arguments[0]) == MultiJvmContestant.Transport.TCP) {
      TcpLink.serve(arguments[1], place, desk);
    } else {
      AeronLink.serve(arguments[1], Integer.parseInt(arguments[4]), desk);
    }
  }

  private static void endWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }
}
