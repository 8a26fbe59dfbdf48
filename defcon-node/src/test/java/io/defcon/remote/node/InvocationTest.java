package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cases.Echo;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Node a asks b to deploy a unit. */
@org.junit.jupiter.api.Tag("slow")
class InvocationTest extends NodeTestBase {
  private static final Sandbox SANDBOX = Sandbox.create();
  private static final UnitSpec ECHO = UnitSpec.offered(Echo.class.getName());

  private Path jar;
  private String sha256;

  @BeforeEach
  void permitOnce() throws Exception {
    jar = folder.resolve("echo.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("cases/Echo.class"));
      try (InputStream in = Echo.class.getResourceAsStream("Echo.class")) {
        in.transferTo(out);
      }
    }
    sha256 =
        HexFormat.of()
            .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(jar)));
    join(a, b);
    b.builder.permit("a", SANDBOX, jar, 1);
  }

  @Test
  void aPermittedJarRunsAtTheGivenLabelsAndGetsTheNextEvent() throws Exception {
    delegate(a, a.nameOf("red"), b);
    Tag red = a.tag(a.nameOf("red"));
    List<String> cleared = a.watch(Label.secret(red), "out > 0");
    List<String> others = b.watch(Label.PUBLIC, "out > 0");
    start();
    CompletableFuture<Void> answer =
        a.node.invoke("b", "echo", sha256, ECHO.input(Label.secret(red)));
    a.publish(e -> e.addSecretPart("in", 1, red));
    answer.get(60, TimeUnit.SECONDS);
    settle();
    assertThat(b.defcon.deployments()).extracting(UnitHandle::name).containsExactly("a:echo");
    assertThat(cleared).containsExactly("{out=1}");
    assertThat(others).isEmpty();
  }

  @Test
  void anotherJarAnotherClassAndOneUseTooManyAreRefused() throws Exception {
    start();
    assertRefused(a.node.invoke("b", "x", "0".repeat(64), ECHO), "No jar with that SHA-256");
    assertRefused(
        a.node.invoke("b", "x", sha256, UnitSpec.offered("java.lang.Thread")), "has no unit");
    a.node.invoke("b", "x", sha256, ECHO).get(60, TimeUnit.SECONDS);
    assertRefused(a.node.invoke("b", "y", sha256, ECHO), "used up");
    assertThat(b.defcon.deployments()).hasSize(1);
  }

  @Test
  void aPermitIsForOnePeer() throws Exception {
    NodeHost c = host("c");
    join(b, c);
    start();
    assertRefused(c.node.invoke("b", "x", sha256, ECHO), "No jar with that SHA-256");
  }

  @Test
  void theUnitGetsNoPowerThatTheAskerLacks() throws Exception {
    Tag theirs = a.tag(b.nameOf("theirs"));
    b.tag(b.nameOf("theirs"));
    start();
    for (UnitSpec spec :
        List.of(
            ECHO.input(Label.secret(theirs)),
            ECHO.output(Label.endorsed(theirs)),
            ECHO.declassify(theirs),
            ECHO.grant(theirs, Privilege.ADD))) {
      assertRefused(a.node.invoke("b", "x", sha256, spec), "not trusted with the tag 'theirs'");
    }
    assertThat(b.defcon.deployments()).isEmpty();
  }

  @Test
  void aSecretConfigIsNotSentToAnUntrustedNode() throws Exception {
    Tag red = a.defcon.createTag("red");
    start();
    assertThatThrownBy(
            () -> a.node.invoke("b", "x", sha256, ECHO.input(Label.secret(red)).config("k", 1)))
        .hasMessageContaining("Delegate it first");
    settle();
    assertThat(transport.total()).isZero();
  }

  @Test
  void anInvocationThatIsNeverAnsweredFailsWhenTheNodeCloses() throws Exception {
    a.start(transport);
    CompletableFuture<Void> answer = a.node.invoke("b", "x", sha256, ECHO);
    a.node.close();
    assertThatThrownBy(() -> answer.get(60, TimeUnit.SECONDS))
        .hasMessageContaining("closed before the answer");
  }

  @Test
  void theUnitEndsWithTheTrustThatLetItInUnlessThatIsRenewed() throws Exception {
    Tag theirs = a.tag(b.nameOf("theirs"));
    Tag own = b.tag(b.nameOf("theirs"));
    start();
    b.node.trust("a", own, Duration.ofMinutes(1));
    a.node
        .invoke("b", "x", sha256, ECHO.input(Label.secret(theirs)).declassify(theirs))
        .get(60, TimeUnit.SECONDS);
    b.node.trust("a", b.defcon.createTag("marker"), Duration.ofMinutes(1));
    b.node.trust("a", own, Duration.ofMinutes(2));
    now = now.plusSeconds(60);
    await(() -> b.node.count(EXPIRED) == 1);
    assertThat(b.defcon.deployments()).hasSize(1);
    now = now.plusSeconds(60);
    await(() -> b.defcon.deployments().isEmpty() && b.incidents.size() == 3);
    assertThat(b.takeIncidents()).containsOnly(EXPIRED);
  }

  @Test
  void aPeersUnitCannotGiveTrust() throws Exception {
    Tag red = b.defcon.createTag("red");
    start();
    UUID id = UUID.randomUUID();
    NodeHost.Scripted.SCRIPTS.put(
        id,
        c ->
            c.call(
                Node.TRUST_GATE,
                Map.of("tag", red, "node", "a", "for", Duration.ofDays(1)),
                Boolean.class));
    b.defcon.deployTrusted(
        "a:x",
        UnitSpec.of(NodeHost.Scripted.class).config("id", id).grant(red, Privilege.values()));
    settle();
    assertThat(b.thrown.remove(0)).hasMessageContaining("gives no trust");
    assertThat(transport.total()).isZero();
  }

  private void assertRefused(CompletableFuture<Void> answer, String reason) {
    assertThatThrownBy(() -> answer.get(60, TimeUnit.SECONDS)).hasMessageContaining(reason);
    assertThat(b.takeIncidents()).containsExactly(REFUSED);
  }
}
