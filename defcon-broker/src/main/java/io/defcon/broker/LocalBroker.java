package io.defcon.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.utils.Time;

/**
 * Apache Kafka as one broker in this JVM, which listens on loopback alone and asks nobody's name.
 */
public final class LocalBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String CLUSTER = "ZGVmY29uLWxvY2FsLTAwMQ";

  private final KafkaRaftServer server;
  private final int port;
  private final String controller;

  private LocalBroker(KafkaRaftServer server, int port, String controller) {
    this.server = server;
    this.port = port;
    this.controller = controller;
  }

  /** Starts one that keeps its records in the folder, on that port or, for 0, any that is free. */
  public static LocalBroker start(Path folder, int port) throws IOException {
    return start(folder, port, Map.of());
  }

  /** The same, with more of the broker's settings. */
  public static LocalBroker start(Path folder, int port, Map<String, String> more)
      throws IOException {
    InetAddress loopback = InetAddress.getAllByName(HOST)[0];
    int clients;
    int controller;
    try (ServerSocket first = new ServerSocket(port, 1, loopback);
        ServerSocket second = new ServerSocket(0, 1, loopback)) {
      clients = first.getLocalPort();
      controller = second.getLocalPort();
    }
    Properties settings = settings(folder, HOST + ":" + clients, HOST + ":" + controller);
    settings.putAll(more);
    return start(folder, settings, clients, HOST + ":" + controller);
  }

  /** Starts a further broker of this one's cluster, with an id above 1. Close it before this. */
  public LocalBroker join(Path folder, int id, Map<String, String> more) throws IOException {
    int clients;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0])) {
      clients = free.getLocalPort();
    }
    Properties settings = settings(folder, HOST + ":" + clients, controller);
    settings.put("process.roles", "broker");
    settings.put("node.id", String.valueOf(id));
    settings.put("listeners", "CLIENTS://" + HOST + ":" + clients);
    settings.putAll(more);
    return start(folder, settings, clients, controller);
  }

  private static LocalBroker start(Path folder, Properties settings, int clients, String controller)
      throws IOException {
    format(Files.createDirectories(folder), settings);
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    return new LocalBroker(server, clients, controller);
  }

  private static Properties settings(Path folder, String clients, String controller) {
    Properties settings = new Properties();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("listeners", "CLIENTS://" + clients + ",CONTROLLER://" + controller);
    settings.put("advertised.listeners", "CLIENTS://" + clients);
    settings.put("listener.security.protocol.map", "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("inter.broker.listener.name", "CLIENTS");
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("log.dirs", folder.resolve("logs").toAbsolutePath().toString());
    settings.put("auto.create.topics.enable", "false");
    settings.put("offsets.topic.replication.factor", "1");
    // Small, since it shares a machine with its clients.
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(2 << 20));
    settings.put("num.network.threads", "2");
    settings.put("num.io.threads", "2");
    settings.put("background.threads", "2");
    // So that one which was killed can soon register again.
    settings.put("broker.heartbeat.interval.ms", "500");
    settings.put("broker.session.timeout.ms", "4000");
    return settings;
  }

  private static void format(Path folder, Properties settings) throws IOException {
    Path file = folder.resolve("server.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    String[] arguments = {"format", "--ignore-formatted", "-t", CLUSTER, "-c", file.toString()};
    if (StorageTool.execute(arguments, new PrintStream(said, true, UTF_8)) != 0) {
      throw new IOException("Kafka cannot use " + folder + ": " + said.toString(UTF_8));
    }
  }

  /** For {@code bootstrap.servers}. */
  public String address() {
    return HOST + ":" + port;
  }

  /** Stops it. One that is started on the same folder has the same records. */
  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
