package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.broker.LocalBroker;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.node.internal.kafka.KafkaTransport;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A node and the broker are processes, and each is killed while events stream through both. */
@org.junit.jupiter.api.Tag("slow")
class CrashTest extends NodeTestBase {
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() throws Exception {
    hosts.forEach(NodeHost::close);
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  @Timeout(300)
  void everyEventIsAnsweredInOrderAndOnlyTheNodesCrashRepeatsAny() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    b.key.write(folder.resolve("b.key"));
    b.address.write(folder.resolve("b.address"));
    a.address.write(folder.resolve("a.address"));
    introduce(a, b);
    delegate(a, a.nameOf("red"), b);
    Label red = Label.secret(a.tag(a.nameOf("red")));
    AtomicLong next = new AtomicLong();
    AtomicLong repeats = new AtomicLong();
    AtomicLong gaps = new AtomicLong();
    Port desk = a.defcon.openPort("desk", red);
    desk.subscribe(
        Filter.exists("answer"),
        SubscriptionOptions.defaults().inline(),
        e -> {
          long answer = e.getLong("answer");
          (answer == next.get() ? next : answer < next.get() ? repeats : gaps).incrementAndGet();
        });
    Process broker = spawn(Broker.class, port);
    Process echo = spawn(Echo.class, port);
    a.start(new KafkaTransport(Map.of("bootstrap.servers", "127.0.0.1:" + port)));
    AtomicBoolean going = new AtomicBoolean(true);
    CompletableFuture<Long> sent =
        CompletableFuture.supplyAsync(
            () -> {
              long n = 0;
              for (; going.get(); LockSupport.parkNanos(n % 10 == 0 ? 1_000_000 : 0)) {
                desk.publish(desk.createEvent().addPart("question", n++));
              }
              return n;
            });
    try {
      await(() -> next.get() > 20_000);
      broker.destroyForcibly().waitFor();
      long stalled = next.get();
      spawn(Broker.class, port);
      await(() -> next.get() > stalled + 20_000);
      assertThat(repeats).as("after the broker's crash").hasValue(0);
      Path position = folder.resolve("b/position");
      String saved = Files.readString(position);
      await(() -> !RestartTest.read(position).equals(saved));
      echo.destroyForcibly().waitFor();
      long crashed = next.get();
      spawn(Echo.class, port);
      await(() -> next.get() > crashed + 20_000);
      assertThat(repeats.get()).as("it did not begin again at 0").isLessThan(crashed);
    } finally {
      going.set(false);
    }
    long total = sent.get();
    await(() -> next.get() == total || gaps.get() > 0);
    assertThat(gaps).hasValue(0);
    a.close();
    assertThat(a.takeIncidents()).isSubsetOf(Incident.Kind.OUTAGE);
  }

  private Process spawn(Class<?> main, int port) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                folder.toString(),
                String.valueOf(port))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(processes.size() + ".log").toFile())
            .start();
    processes.add(process);
    return process;
  }

  /** Like the other, it ends with the test's JVM, which holds its input. */
  public static final class Broker {
    public static void main(String[] arguments) throws IOException {
      LocalBroker.start(Path.of(arguments[0], "kafka"), Integer.parseInt(arguments[1]));
      System.exit(System.in.read());
    }
  }

  /** Node b, which answers each question. */
  public static final class Echo {
    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      Address peer = Credential.read(folder.resolve("a.address"), Address.class);
      Defcon defcon = Defcon.builder().build();
      Tag red = defcon.createTag("red");
      Port port = defcon.openPort("echo", Label.secret(red));
      port.subscribe(
          Filter.exists("question"),
          SubscriptionOptions.defaults().inline(),
          e -> port.publish(port.createEvent().addPart("answer", e.getLong("question"))));
      Node.builder(
              Credential.read(folder.resolve("b.key"), NodeKey.class),
              Credential.read(folder.resolve("b.address"), Address.class),
              folder.resolve("b"))
          .kafka("bootstrap.servers", "127.0.0.1:" + arguments[1])
          .clock(Clock.fixed(BEGINNING, ZoneOffset.UTC))
          .peer("a", peer)
          .export("a", Filter.exists("answer"))
          .tag(red, TagName.of(peer.node(), "red"))
          .build(defcon)
          .start();
      System.exit(System.in.read());
    }
  }
}
