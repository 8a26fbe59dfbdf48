package io.defcon.demo;

import static java.util.Objects.requireNonNull;

import io.defcon.broker.LocalBroker;
import io.defcon.demo.ticks.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the broker of {@code --nodes} on its own. */
@Command(
    name = "kafka",
    description = "Runs one Kafka broker on loopback until Ctrl-C, to try your own nodes with.")
final class KafkaCommand implements Callable<Integer> {
  private static final int MAX_PORT = 65_535;

  @Parameters(paramLabel = "FOLDER", description = "Where it keeps its records.")
  private @Nullable Path folder;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Its port, or 0 for any (default ${DEFAULT-VALUE}). It prints its address.")
  private int port = 9092;

  @CommandLine.Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > MAX_PORT) {
      throw new BadInputException("--port must be from 0 to " + MAX_PORT);
    }
    LocalBroker broker;
    try {
      broker = LocalBroker.start(requireNonNull(folder), port);
    } catch (IOException | RuntimeException e) {
      throw new BadInputException(
          "the broker cannot start (" + e + "); choose another --port or folder");
    }
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close, "kafka-stop"));
    requireNonNull(spec).commandLine().getOut().println(broker.address());
    new CountDownLatch(1).await();
    return 0;
  }
}
