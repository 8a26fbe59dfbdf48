package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Tag;
import io.defcon.gateway.internal.common.Polling;
import io.defcon.gateway.tls.Certified;
import io.defcon.gateway.tls.DevelopmentCa;
import io.defcon.host.Defcon;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A haulier's gateway over real TLS on loopback. Its customers a and b, customs and a rival haulier
 * have certificates; the operator has a token.
 */
abstract class Fleet {
  static final Duration DAY = Duration.ofDays(1);
  static final DevelopmentCa CA = DevelopmentCa.create(DAY);
  static final Certified SERVER = CA.server(List.of("localhost", "127.0.0.1"), DAY);
  static final BearerToken OPERATOR = BearerToken.generate();
  static final BearerToken TOKEN_OF_B = BearerToken.generate();
  private static final Map<String, HttpClient> CLIENTS = new ConcurrentHashMap<>();

  @TempDir Path folder;
  final List<String> notices = new CopyOnWriteArrayList<>();
  final Peer fleet = holder("fleet");
  final Peer rival = holder("rival");
  final Peer a = holder("a");
  final Peer b = holder("b");
  final Peer both = holder("both");
  final Peer customs = holder("customs");
  final Peer nobody =
      new Peer(this, CLIENTS.computeIfAbsent("", any -> Peer.client(null)), List.of());
  final Peer operator = nobody.with("Authorization", "Bearer " + OPERATOR.secret());
  Defcon defcon;
  Gateway gateway;
  Tag tagA;
  Tag tagB;
  Tag tagCustoms;
  Tag genuine;

  Peer holder(String name) {
    return new Peer(
        this, CLIENTS.computeIfAbsent(name, any -> Peer.client(CA.client(name, DAY))), List.of());
  }

  Defcon.Builder runtime() {
    return Defcon.builder().workers(2);
  }

  @BeforeEach
  void startRuntime() {
    defcon = runtime().build();
    tagA = defcon.createTag("tag-a");
    tagB = defcon.createTag("tag-b");
    tagCustoms = defcon.createTag("tag-customs");
    genuine = defcon.createTag("genuine");
  }

  GatewayBuilder builder() {
    return Gateway.builder(SERVER, folder.resolve("state"))
        .port(0)
        .trust(CA.authority().chain())
        .listener(notices::add)
        .group(
            "trucks",
            Group.create().endorse(genuine).publishTo("for-a", "for-b", "for-customs", "public"))
        .group("rivals", Group.create().publishTo("for-a", "public").subscribe())
        .group("a", Group.create().verify(genuine))
        .group("b", Group.create())
        .group("customs", Group.create())
        .group("operators", Group.create().operate())
        .audience("for-a", tagA, "a", "customs")
        .audience("for-b", tagB, "b", "customs")
        .audience("for-customs", tagCustoms, "customs")
        .client("fleet", Client.in("trucks").certificate("CN=fleet"))
        .client("rival", Client.in("rivals").certificate("CN=rival"))
        .client("a", Client.in("a").certificate("CN=a"))
        .client("b", Client.in("b").certificate("CN=b").token(TOKEN_OF_B.sha256()))
        .client("both", Client.in("a", "b").certificate("CN=both"))
        .client("customs", Client.in("customs").certificate("CN=customs"))
        .client("operator", Client.in("operators").token(OPERATOR.sha256()));
  }

  void start(GatewayBuilder builder) throws IOException {
    if (gateway != null) {
      gateway.close();
    }
    gateway = builder.build(defcon);
  }

  void start() throws IOException {
    start(builder());
  }

  /** Starts with all that the fleet publishes going to everyone. */
  void startOpen(GatewayBuilder builder) throws IOException {
    start(builder);
    fleet.put("/v1/policies/all", "{`audience`: `public`, `constraints`: []}").expect(201);
  }

  void assign(String truck, String audience) {
    fleet
        .put(
            "/v1/policies/" + truck + "-" + audience,
            "{`audience`: `%s`, `constraints`: [{`key`: `id`, `op`: `eq`, `val`: `%s`}]}"
                .formatted(audience, truck))
        .expect(201);
  }

  void publish(String body) {
    fleet.post("/v1/events", body).expect(202);
  }

  /** Closing delivers all that was accepted, so a stream's events are then all that it gets. */
  List<String> allEventsOf(Feed feed) {
    gateway.close();
    return feed.rest().stream()
        .filter(message -> message.has("event"))
        .map(message -> message.get("event").toString().replace('"', '`'))
        .toList();
  }

  static void await(BooleanSupplier condition) {
    boolean[] held = {false};
    Polling.until(() -> held[0] = condition.getAsBoolean(), Duration.ofSeconds(30));
    assertThat(held[0]).isTrue();
  }

  @AfterEach
  void stop() {
    if (gateway != null) {
      gateway.close();
    }
    defcon.close();
    assertThat(notices).noneMatch(notice -> notice.contains("failed"));
  }
}
