package io.defcon.benchmarks.web;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.gateway.BearerToken;
import io.defcon.gateway.Client;
import io.defcon.gateway.Gateway;
import io.defcon.gateway.GatewayBuilder;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.Group;
import io.defcon.gateway.tls.Certified;
import io.defcon.gateway.tls.DevelopmentCa;
import io.defcon.host.Defcon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** The gateway beside a bare Jetty handler: the same requests from the same clients, in turn. */
public final class WebTrial {
  private static final int CONNECTIONS = 16;
  private static final Duration DAY = Duration.ofDays(1);

  private final DevelopmentCa ca = DevelopmentCa.create(DAY);
  private final List<X509Certificate> authorities = ca.authority().chain();
  private final Certified server = ca.server(List.of("127.0.0.1"), DAY);
  private final SSLContext haulier = ca.client("haulier", DAY).context(authorities);
  private final ExecutorService senders = Executors.newFixedThreadPool(CONNECTIONS);
  private final Duration round;
  private final int rounds;
  private final int warmUpRounds;

  private WebTrial(boolean quick) {
    round = Duration.ofMillis(quick ? 200 : 3_000);
    rounds = quick ? 1 : 7;
    warmUpRounds = quick ? 0 : 6;
  }

  /** Runs it in a new JVM, which prints the table. Gives its exit code. */
  public static int fork(boolean quick, List<String> options)
      throws IOException, InterruptedException {
    return Jvm.run(Jvm.LARGE_HEAP, options, WebTrial.class, quick);
  }

  /** Takes whether to be quick. */
  public static void main(String[] arguments) throws Exception {
    boolean quick = Boolean.parseBoolean(arguments[0]);
    WebTrial trial = new WebTrial(quick);
    Path folder = Files.createTempDirectory("defcon-gateway");
    try {
      int bare = BareServer.start(trial.server.context(trial.authorities));
      System.out.println(
          "| | Bare Jetty | Gateway | Deliveries | Ratio | Least | Most |\n|---|--:|--:|--:|--:|--:|--:|");
      for (Scenario scenario :
          quick
              ? List.of(new Scenario("32 subscriptions, 8 clients", 32, 8, 2))
              : List.of(
                  new Scenario("256 subscriptions, 256 clients", 256, 256, 1),
                  new Scenario("10,000 subscriptions, 1,000 clients", 10_000, 1_000, 1),
                  new Scenario("The same, with 10 matches for each event", 10_000, 1_000, 10))) {
        trial.run(scenario, bare, folder);
      }
    } finally {
      trial.senders.shutdownNow();
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void run(Scenario scenario, int bare, Path state) throws Exception {
    List<BearerToken> tokens =
        Stream.generate(BearerToken::generate).limit(scenario.customers()).toList();
    byte[][] requests =
        IntStream.range(0, scenario.trucks())
            .mapToObj(
                truck ->
                    HttpsConnection.request("POST /v1/events", "", scenario.publication(truck)))
            .toArray(byte[][]::new);
    double[] plain = new double[rounds];
    double[] secure = new double[rounds];
    double[] ratios = new double[rounds];
    try (Defcon defcon = Defcon.builder().build();
        Gateway gateway = open(defcon, tokens, Files.createTempDirectory(state, "state"))) {
      int port = gateway.uri().getPort();
      install(scenario, tokens, port);
      try (WebSubscribers customers = new WebSubscribers(port, authorities.get(0), tokens)) {
        for (int i = -warmUpRounds; i < rounds; i++) {
          int place = Math.max(0, i);
          long before = customers.matches.get();
          plain[place] = rate(bare, requests, sent -> {});
          secure[place] =
              rate(port, requests, sent -> customers.await(before + sent * scenario.fanOut()));
          ratios[place] = secure[place] / plain[place];
        }
      }
    }
    Stream.of(plain, secure, ratios).forEach(Arrays::sort);
    System.out.printf(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %,.0f | %.2f× | %.2f× | %.2f× |%n",
        scenario.title(),
        plain[rounds / 2],
        secure[rounds / 2],
        secure[rounds / 2] * scenario.fanOut(),
        ratios[rounds / 2],
        ratios[0],
        ratios[rounds - 1]);
  }

  private Gateway open(Defcon defcon, List<BearerToken> tokens, Path state) throws IOException {
    GatewayBuilder builder = Gateway.builder(server, state).port(0).trust(authorities);
    // One policy for each truck, and one more.
    builder.limit(GatewayLimit.POLICIES, 10_001).audience("customs", defcon.createTag("customs"));
    List<String> audiences = new ArrayList<>(List.of("customs"));
    for (int i = 0; i < tokens.size(); i++) {
      String name = "c" + i;
      audiences.add(name);
      builder
          .group(name, Group.create())
          .audience(name, defcon.createTag(name), name)
          .client(name, Client.in(name).token(tokens.get(i).sha256()));
    }
    return builder
        .group(
            "trucks",
            Group.create()
                .endorse(defcon.createTag("fleet"))
                .publishTo(audiences.toArray(String[]::new)))
        .client("haulier", Client.in("trucks").certificate("CN=haulier"))
        .build(defcon);
  }

  private void install(Scenario scenario, List<BearerToken> tokens, int port) throws IOException {
    // The gateway does not ask for this authority's certificates, so none is shown.
    SSLContext nobody = DevelopmentCa.create(DAY).authority().context(authorities);
    try (HttpsConnection publisher = new HttpsConnection(haulier, port);
        HttpsConnection customers = new HttpsConnection(nobody, port)) {
      publisher.call(HttpsConnection.request("PUT /v1/policies", "", scenario.policies()));
      for (int i = 0; i < scenario.subscriptions(); i++) {
        int truck = i % scenario.trucks();
        String header =
            "Authorization: Bearer " + tokens.get(scenario.customerOf(truck)).secret() + "\r\n";
        customers.call(
            HttpsConnection.request(
                "POST /v1/subscriptions", header, scenario.subscription(truck)));
      }
    }
  }

  /** Requests a second, with the clock running until all that they cause has arrived. */
  private double rate(int port, byte[][] requests, LongConsumer awaitEffects) throws Exception {
    List<HttpsConnection> connections = new ArrayList<>();
    try {
      for (int i = 0; i < CONNECTIONS; i++) {
        connections.add(new HttpsConnection(haulier, port));
      }
      AtomicLong sent = new AtomicLong();
      long start = System.nanoTime();
      List<Callable<Boolean>> work = new ArrayList<>();
      for (HttpsConnection connection : connections) {
        work.add(
            () -> {
              do {
                connection.call(requests[(int) (sent.getAndIncrement() % requests.length)]);
              } while (System.nanoTime() - start < round.toNanos());
              return true;
            });
      }
      for (Future<Boolean> done : senders.invokeAll(work)) {
        done.get();
      }
      awaitEffects.accept(sent.get());
      return 1e9 * sent.get() / (System.nanoTime() - start);
    } finally {
      for (HttpsConnection connection : connections) {
        connection.close();
      }
    }
  }
}
