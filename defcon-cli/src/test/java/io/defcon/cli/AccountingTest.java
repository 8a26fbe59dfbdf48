package io.defcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.cli.file.DeploymentFile;
import io.defcon.cli.run.DeploymentRun;
import io.defcon.cli.text.CommandConsole;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random deployments, loads and stops. Each line has one way from an input to an output, through up
 * to three units, so every one that was accepted must be written or reported, once.
 */
@org.junit.jupiter.api.Tag("slow")
@Timeout(120)
class AccountingTest extends CommandRuns {
  private static final String STAGE =
      """
      long work = c.config("work", Long.class), bad = c.config("bad", Long.class), at = c.config("at", Long.class);
      c.subscribe(Filter.eq("at", at), e -> {
        for (long end = System.nanoTime() + work; System.nanoTime() < end; ) {}
        if (e.getLong("n") % 500 == bad) throw new IllegalStateException();
        c.publish(c.createEvent().addPart("at", at + 1).addPart("n", e.getLong("n")));
      });
      """;

  private enum Stop {
    AT_THE_END,
    SIGNAL,
    TWO_SIGNALS
  }

  @TempDir static Path jars;

  private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
  private String stdin = "";

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("defcon.runs", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatWasAcceptedIsDeliveredOrReported(long seed) throws Exception {
    SplittableRandom random = new SplittableRandom(seed);
    Stop stop = Stop.values()[(int) (seed % Stop.values().length)];
    int lanes = random.nextInt(1, 4);
    Path file = deploy(lanes, random);
    StringWriter log = new StringWriter();

    int exitCode = run(file, stop, random, log);

    JsonNode totals =
        JSON.readTree(
            log.toString().lines().filter(line -> line.contains("totals")).findAny().orElseThrow());
    long lost = totals.get("lost").asLong();
    long delivered = 0;
    for (int lane = 0; lane < lanes; lane++) {
      List<Long> numbers = new ArrayList<>();
      for (String line : lines(lane)) {
        numbers.add(JSON.readTree(line).get("n").asLong());
      }
      assertThat(numbers).isSorted().doesNotHaveDuplicates();
      delivered += numbers.size();
    }
    assertThat(delivered + sum(totals, "exceptions") + lost)
        .as("%s%s", Files.readString(file), totals)
        .isEqualTo(sum(totals.get("inputs"), "published"));
    assertThat(exitCode == 3).isEqualTo(lost > 0);
    if (stop != Stop.TWO_SIGNALS) {
      assertThat(lost).as(log.toString()).isZero();
    }
  }

  private static long sum(JsonNode tree, String key) {
    return tree.findValues(key).stream().mapToLong(JsonNode::asLong).sum();
  }

  private List<String> lines(int lane) throws IOException {
    return lane == 0
        ? stdout.toString(UTF_8).lines().toList()
        : Files.readAllLines(folder.resolve(lane + ".out"));
  }

  private Path deploy(int lanes, SplittableRandom random) throws IOException {
    StringBuilder units = new StringBuilder();
    StringBuilder ports = new StringBuilder();
    for (int lane = 0; lane < lanes; lane++) {
      int first = 10 * lane;
      int stages = random.nextInt(lane == 0 ? 1 : 0, 4);
      for (int at = first; at < first + stages; at++) {
        units.append(
            "  u%d: {jar: '%s', isolation: %s, on-failure: %s, config: {at: %d, work: %d, bad: %d}}%n"
                .formatted(
                    at,
                    stageJar(random.nextBoolean()),
                    random.nextInt(4) == 0 ? "woven" : "trusted",
                    random.nextBoolean() ? "go-on" : "{restart: {first: 20ms, longest: 20ms}}",
                    at,
                    random.nextInt(3) * 50_000,
                    random.nextInt(1_000)));
      }
      String events =
          IntStream.range(0, random.nextInt(3_000))
              .mapToObj(n -> "{\"at\":" + first + ",\"n\":" + n + "}\n")
              .collect(Collectors.joining());
      boolean piped = lane == 0 && random.nextBoolean();
      stdin = piped ? events : stdin;
      Files.writeString(folder.resolve(lane + ".in"), events);
      ports.append(
          "  in%d: {label: public, read: %s}%n  out%d: {label: public, filter: at = %d, write: %s}%n"
              .formatted(
                  lane,
                  piped ? "stdin" : lane + ".in",
                  lane,
                  first + stages,
                  lane == 0 ? "stdout" : lane + ".out"));
    }
    return deployment(
        "runtime: {workers: %d, limits: {mailbox: %d, worker-time: %dms}}%nunits:%n%sports:%n%s"
            .formatted(
                random.nextInt(1, 4),
                random.nextBoolean() ? 100 : 65_536,
                random.nextBoolean() ? 5 : 200,
                units,
                ports));
  }

  private Path stageJar(boolean pulls) throws IOException {
    Path jar = jars.resolve(pulls + ".jar");
    if (Files.notExists(jar)) {
      String run = "public void run(PullContext c) throws InterruptedException { c.getEvent(); }";
      Files.move(pulls ? jar("PullUnit", run, STAGE) : jar(STAGE), jar);
    }
    return jar;
  }

  private int run(Path file, Stop stop, SplittableRandom random, StringWriter log)
      throws InterruptedException {
    PrintWriter messages = new PrintWriter(log);
    DeploymentRun run =
        new DeploymentRun(
            DeploymentFile.read(file),
            new CommandConsole(
                new ByteArrayInputStream(stdin.getBytes(UTF_8)), stdout, messages, true));
    long delay = random.nextLong(200_000_000);
    CompletableFuture<Void> signals =
        CompletableFuture.runAsync(
            () -> {
              while (!log.toString().contains("running")) {
                LockSupport.parkNanos(1_000_000);
              }
              LockSupport.parkNanos(delay);
              if (stop != Stop.AT_THE_END) {
                run.drain();
              }
              if (stop == Stop.TWO_SIGNALS) {
                run.cutShort();
              }
            });
    int exitCode = run.execute(stop != Stop.AT_THE_END, List.of());
    signals.join();
    return exitCode;
  }
}
