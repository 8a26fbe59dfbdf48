package io.defcon.demo.host.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.defcon.broker.LocalBroker;
import io.defcon.demo.host.setup.HostOptions;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.ticks.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.jspecify.annotations.Nullable;

/** The folder, the broker and the processes of a run on several nodes. None outlives it. */
public final class NodeProcesses implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 10_000;

  final Path folder;
  private final Map<String, Process> traderNodes = new LinkedHashMap<>();
  private final Thread hook = new Thread(this::clear, "demo-clear");
  private @Nullable LocalBroker broker;
  private @Nullable Admin admin;
  private List<String> topics = List.of();

  public NodeProcesses() throws IOException {
    folder = Files.createTempDirectory("trading-demo");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Starts the other nodes, each of which leaves its address in the folder. Gives Kafka's. */
  synchronized String open(HostOptions options, int workers) throws IOException {
    String kafka = options.kafka();
    if (kafka != null) {
      connect(kafka);
    }
    // With few cores, the optimising compilers take more time from a run than they save.
    boolean crowded = Runtime.getRuntime().availableProcessors() < 2 * options.nodes();
    for (int node = 2; node <= options.nodes(); node++) {
      String name = HostMessages.name(node);
      traderNodes.put(
          name,
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=" + (crowded ? 1 : 4),
                  "-cp",
                  System.getProperty("java.class.path"),
                  TraderNode.class.getName(),
                  folder.toString(),
                  name,
                  options.isolation().name(),
                  String.valueOf(workers))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start());
    }
    if (kafka == null) {
      broker = LocalBroker.start(folder.resolve("kafka"), 0);
      kafka = broker.address();
    }
    for (Map.Entry<String, Process> traderNode : traderNodes.entrySet()) {
      while (!Files.exists(HostMessages.addressFile(folder, traderNode.getKey()))) {
        if (traderNode.getValue().getInputStream().read() < 0) {
          throw ended(traderNode.getKey());
        }
      }
      traderNode.getValue().getOutputStream().write((kafka + "\n").getBytes(UTF_8));
      traderNode.getValue().getOutputStream().flush();
    }
    return kafka;
  }

  private void connect(String kafka) {
    try {
      admin =
          Admin.create(
              Map.of(
                  "bootstrap.servers", kafka,
                  "request.timeout.ms", PATIENCE_MILLIS,
                  "default.api.timeout.ms", PATIENCE_MILLIS));
      if (succeeds(admin.describeCluster().nodes())) {
        return;
      }
    } catch (KafkaException e) {
      // The address is malformed or has no host, which the message covers.
    }
    throw new BadInputException(
        "--kafka "
            + kafka
            + ": no broker answers there; give HOST:PORT of one that needs no TLS or login, or leave it out");
  }

  /** These are to be taken off a broker that is not the demo's own. */
  synchronized void own(List<String> used) {
    topics = used;
  }

  /** Throws if a node has ended. */
  synchronized void check() {
    traderNodes.forEach(
        (name, process) -> {
          if (!process.isAlive()) {
            throw ended(name);
          }
        });
  }

  private static RunFailedException ended(String name) {
    return new RunFailedException(name + " has ended; any reason is above");
  }

  @Override
  public void close() {
    clear();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is ending, and the hook finds nothing left.
    }
  }

  private synchronized void clear() {
    for (Process traderNode : traderNodes.values()) {
      traderNode.destroy();
      traderNode
          .onExit()
          .completeOnTimeout(traderNode, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
          .join();
      traderNode.destroyForcibly();
    }
    if (admin != null) {
      if (!topics.isEmpty() && !succeeds(admin.deleteTopics(topics).all())) {
        System.err.println("trading-demo: these topics could not be deleted: " + topics);
      }
      admin.close(Duration.ZERO);
      admin = null;
    }
    if (broker != null) {
      broker.close();
      broker = null;
    }
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // It has gone already.
    }
  }

  private static boolean succeeds(KafkaFuture<?> call) {
    try {
      call.get();
      return true;
    } catch (ExecutionException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
