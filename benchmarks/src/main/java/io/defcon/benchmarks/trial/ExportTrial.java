package io.defcon.benchmarks.trial;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.defcon.benchmarks.kafka.OrderTransport;
import io.defcon.benchmarks.kafka.PlainTransport;
import io.defcon.benchmarks.kafka.SecureTransport;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.broker.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Secure export beside plain Kafka clients: the same orders, through the same broker, in turn. */
public final class ExportTrial {
  private static final int WARM_UP_ROUNDS = 3;

  private ExportTrial() {}

  /** Runs it in a new JVM, which prints the table. Gives its exit code. */
  public static int fork(boolean quick, List<String> options)
      throws IOException, InterruptedException {
    return Jvm.run(
        Jvm.LARGE_HEAP, options, ExportTrial.class, quick ? 20_000 : 500_000, quick ? 1 : 7);
  }

  /** Takes the orders in a round, and the rounds. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int orders = Integer.parseInt(arguments[0]);
    int rounds = Integer.parseInt(arguments[1]);
    Path folder = Files.createTempDirectory("defcon-export");
    try (LocalBroker broker = LocalBroker.start(folder.resolve("kafka"), 0);
        OrderTransport plain = new PlainTransport(broker.address(), 1);
        OrderTransport packed = new PlainTransport(broker.address(), 500);
        OrderTransport secure = new SecureTransport(broker.address(), folder, false);
        OrderTransport tagged = new SecureTransport(broker.address(), folder, true)) {
      Map<String, OrderTransport> transports = new LinkedHashMap<>();
      transports.put("Plain clients, a record for each order", plain);
      transports.put("Plain clients, 500 orders packed in a record", packed);
      transports.put("DEFCON, secret and endorsed", secure);
      transports.put("DEFCON, with a fresh tag on each order too", tagged);
      measure(transports, orders, rounds);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void measure(Map<String, OrderTransport> transports, int orders, int rounds)
      throws InterruptedException {
    List<String> titles = List.copyOf(transports.keySet());
    double[][] rates = new double[titles.size()][rounds];
    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
      int turn = 0;
      for (OrderTransport transport : transports.values()) {
        long start = System.nanoTime();
        transport.carry(orders);
        rates[turn++][Math.max(0, round)] = 1e9 * orders / (System.nanoTime() - start);
      }
    }
    Stream.of(rates).forEach(Arrays::sort);
    System.out.println("| | Orders a second | Least | Most | Over plain |\n|---|--:|--:|--:|--:|");
    for (int i = 0; i < titles.size(); i++) {
      System.out.printf(
          Locale.ROOT,
          "| %s | %,.0f | %,.0f | %,.0f | %.2f× |%n",
          titles.get(i),
          rates[i][rounds / 2],
          rates[i][0],
          rates[i][rounds - 1],
          rates[i][rounds / 2] / rates[0][rounds / 2]);
    }
  }
}
