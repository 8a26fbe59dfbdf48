package io.defcon.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.gateway.internal.auth.ClientAuthenticator;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.stream.OpenStreams;
import io.defcon.gateway.internal.stream.SharedPayload;
import io.defcon.gateway.internal.stream.StreamConnection;
import io.defcon.gateway.internal.stream.StreamIds;
import io.defcon.gateway.internal.stream.StreamMessage;
import io.defcon.gateway.internal.stream.StreamQueue;
import io.defcon.gateway.tls.Certified;
import io.defcon.gateway.tls.DevelopmentCa;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.http.HttpRequest;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class IdentityTest extends Fleet {
  @Test
  void nothingIsOpenByDefault() throws IOException {
    start();

    assertThat(gateway.uri().getHost()).isEqualTo("127.0.0.1");
    gateway.server.router.routes.forEach(
        (path, methods) ->
            methods
                .keySet()
                .forEach(
                    method -> {
                      Peer.Reply reply =
                          nobody.send(
                              method, path.replace("*", "x"), HttpRequest.BodyPublishers.noBody());
                      if (!method.equals("HEAD")) {
                        reply.problem(401, "Send a client certificate");
                      }
                      reply.expect(401);
                      assertThat(reply.header("WWW-Authenticate")).startsWith("Bearer");
                    }));
  }

  @Test
  void aTokenAndACertificateAreOneClient() throws IOException {
    start();
    String path = b.subscribe("[]");

    nobody.with("Authorization", "bearer " + TOKEN_OF_B.secret()).get(path).expect(200);
    b.with("Authorization", "Bearer " + TOKEN_OF_B.secret()).get(path).expect(200);
    a.with("Authorization", "Bearer " + TOKEN_OF_B.secret())
        .get(path)
        .problem(401, "two different");
    operator
        .with("Authorization", "Bearer " + TOKEN_OF_B.secret())
        .get(path)
        .problem(401, "two different");
  }

  @Test
  void aBadProofIsNeverTakenAsAnonymous() throws IOException {
    start(builder().anonymous(Client.in("rivals")));

    assertThat(nobody.get("/v1/me").json().get("client").asText()).isEqualTo("anonymous");
    operator.get("/v1/me").expect(200);
    for (String header :
        List.of(
            "Bearer " + OPERATOR.secret().toUpperCase(Locale.ROOT),
            "Bearer " + OPERATOR.sha256(),
            "Basic YTpi",
            "Bearer")) {
      nobody.with("Authorization", header).get("/v1/me").expect(401);
    }
    holder("stranger").get("/v1/me").problem(401, "subject");
  }

  @Test
  void aCertificateOfAnotherAuthorityIsWorthless() throws IOException {
    start();
    Certified forged = DevelopmentCa.create(DAY).client("a", DAY);
    forged.write(folder.resolve("a.crt"), folder.resolve("a.key"));

    new Peer(this, Peer.client(forged), List.of()).get("/v1/me").expect(401);
    // curl shows its certificate whichever authorities the server names.
    assertThat(Curl.run(this, "/v1/me", "--cert", "a.crt", "--key", "a.key"))
        .startsWith("curl: (")
        .doesNotContain("groups");
    await(() -> !notices.isEmpty());
    assertThat(notices).singleElement().asString().contains("no trusted CA issued it");
  }

  @Test
  void anExpiredCertificateIsNamedToTheHost() throws IOException {
    Duration past = Duration.ofMinutes(-1);
    CA.client("a", past).write(folder.resolve("a.crt"), folder.resolve("a.key"));
    start();

    Curl.run(this, "/v1/me", "--cert", "a.crt", "--key", "a.key");

    await(() -> notices.toString().contains("it has expired"));
    assertThatThrownBy(() -> Gateway.builder(CA.server(List.of("x"), past), folder).build(defcon))
        .hasMessageContaining("the gateway's certificate expired");
  }

  @Test
  void aCertificateEndsItsRequestsAndStreamsWhenItExpires() throws IOException {
    start();
    Feed ofCertificate = b.watch("TRUE");
    Feed ofToken = nobody.with("Authorization", "Bearer " + TOKEN_OF_B.secret()).watch("TRUE");
    Instant later = Instant.now().plus(DAY).plusSeconds(1);

    gateway.openStreams.sweep(later);

    assertThat(ofCertificate.next().get("reason").asText()).isEqualTo("expired");
    ofToken.heartbeat.join();
    assertThatThrownBy(
            () -> new ClientAuthenticator().identify(CA.client("b", DAY).chain(), List.of(), later))
        .hasMessageContaining("expired");
  }

  @Test
  void nothingIsSentOnACertificateThatHasJustExpired() throws IOException {
    start();
    OpenStreams all = gateway.openStreams;
    StreamQueue expired = all.open("b", StreamIds.SEQ, Instant.now().minusSeconds(1), any -> {});
    all.offer(expired, StreamMessage.at(0, SharedPayload.of("match", GatewayJson.object("n", 1))));
    CompletableFuture<String> first = new CompletableFuture<>();

    expired.start(
        (StreamConnection)
            Proxy.newProxyInstance(
                StreamConnection.class.getClassLoader(),
                new Class<?>[] {StreamConnection.class},
                (connection, method, given) -> first.complete(method.getName())));

    assertThat(first.join()).isEqualTo("end");
    assertThat(expired.unsent()).isEqualTo(1);
    expired.abort();
  }

  @Test
  void onlyABadTokenIsChallengedWithAnErrorCode() throws IOException {
    start();
    String plain = "Bearer realm=\"defcon\"";

    for (Peer peer :
        List.of(
            nobody.with("Authorization", "Bearer wrong"),
            nobody.with("Authorization", "Bearer"),
            a.with("Authorization", "Bearer " + TOKEN_OF_B.secret()))) {
      assertThat(peer.get("/v1/me").expect(401).header("WWW-Authenticate"))
          .isEqualTo(plain + ", error=\"invalid_token\"");
    }
    for (Peer peer : List.of(nobody, nobody.with("Authorization", "Basic eDp5"), holder("x"))) {
      assertThat(peer.get("/v1/me").expect(401).header("WWW-Authenticate")).isEqualTo(plain);
    }
  }

  @Test
  void eachRightMustBeGiven() throws IOException {
    start();

    a.post("/v1/events", "{`n`: 1}").problem(403, "may publish");
    a.get("/v1/policies").problem(403, "may publish");
    fleet.post("/v1/subscriptions", "[]").problem(403, "may subscribe");
    operator.get("/v1/events?selector=TRUE").problem(403, "may subscribe");
    customs.get("/metrics").expect(403);
    customs.get("/health").expect(403);
    assertThat(rival.get("/v1/me").json().get("publishTo").toString())
        .isEqualTo("[\"for-a\",\"public\"]");
  }

  @Test
  void anAnonymousClientStreamsAndPublishesButOwnsNothing() throws IOException {
    startOpen(builder().anonymous(Client.in("rivals").defaultAudience("for-a")));
    assign("truck-9", "for-b");
    Feed open = nobody.watch("TRUE");
    Feed ofA = a.watch("by IS NOT NULL");

    publish("[{`id`: `truck-9`}, {`id`: `bus`}]");
    nobody.post("/v1/events", "{`by`: `someone`}").expect(202);

    nobody.post("/v1/subscriptions", "[]").problem(401, "keeps no subscriptions");
    nobody.get("/v1/subscriptions").expect(401);
    nobody.get("/v1/events").expect(401);
    nobody.put("/v1/policies/p", "{`audience`: `public`, `constraints`: []}").expect(401);
    nobody.get("/metrics").expect(401);
    assertThat(allEventsOf(open)).containsExactly("{`id`:`bus`}");
    assertThat(allEventsOf(ofA)).containsExactly("{`by`:`someone`}");
  }

  @Test
  void aPageOfAnotherOriginCannotUseABrowsersCertificate() throws IOException {
    start();

    a.with("Origin", "https://other.example").get("/v1/me").problem(403, "another origin");
    assertThatThrownBy(() -> a.with("Origin", "null").watch("TRUE"))
        .hasCauseInstanceOf(WebSocketHandshakeException.class);
    a.with("Sec-Fetch-Site", "cross-site").get("/v1/events").problem(403, "another origin");
    a.with("Origin", gateway.uri().toString()).watch("TRUE");
  }

  @Test
  void aSetUpThatIsUnsoundIsRefused() {
    Client proved = Client.in("a").token(BearerToken.generate().sha256());

    assertThatThrownBy(() -> builder().client("x", Client.in("a")))
        .hasMessageContaining("cannot prove");
    assertThatThrownBy(() -> builder().client("x", Client.in("a").certificate("cn=A")))
        .hasMessageContaining("'a' has this");
    assertThatThrownBy(() -> builder().client("anonymous", proved))
        .hasMessageContaining("another name");
    assertThatThrownBy(() -> builder().client("x\ny", proved)).hasMessageContaining("64 letters");
    assertThatThrownBy(() -> builder().client("x", proved.defaultAudience("for-b")))
        .hasMessageContaining("may publish to 'for-b'");
    assertThatThrownBy(() -> builder().anonymous(Client.in("operators")))
        .hasMessageContaining("operator");
    assertThatThrownBy(() -> builder().audience("public", tagA)).hasMessageContaining("everyone");
    assertThatThrownBy(() -> builder().audience("x", tagA)).hasMessageContaining("its own");
    assertThatThrownBy(() -> builder().audience("x", genuine, "y"))
        .hasMessageContaining("no group 'y'");
    assertThatThrownBy(() -> builder().limit(GatewayLimit.NESTING, 65))
        .hasMessageContaining("1 to 64");
    assertThatThrownBy(() -> Client.in().token(OPERATOR.secret()))
        .hasMessageContaining("not the token");
    assertThatThrownBy(
            () ->
                Gateway.builder(SERVER, folder)
                    .client("x", Client.in().certificate("CN=x"))
                    .build(defcon))
        .hasMessageContaining("no authority");
  }
}
