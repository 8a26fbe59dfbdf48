package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.EXPIRED;
import static io.defcon.remote.node.Incident.Kind.UNTRUSTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.TagName;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What a node believes. The sender's host holds every privilege over its copy of any tag. */
class IntegrityTest extends NodeTestBase {
  @Test
  void anEndorsementCountsOnlyFromANodeThatIsTrustedWithItsTag() throws Exception {
    NodeHost rogue = host("rogue");
    TagName exchange = a.nameOf("exchange");
    join(a, b);
    join(a, rogue);
    delegate(a, exchange, b);
    Tag honest = b.tag(exchange);
    Tag forged = rogue.tag(exchange);
    List<String> believed = a.watch(Label.endorsed(a.tag(exchange)), "n > 0");
    List<String> heard = a.watch(Label.PUBLIC, "n > 0");
    start();
    b.publish(Label.endorsed(honest), e -> e.addPart("n", 1));
    rogue.publish(Label.endorsed(forged), e -> e.addPart("n", 2));
    settle();
    assertThat(believed).containsExactly("{n=1}");
    assertThat(heard).containsExactlyInAnyOrder("{n=1}", "{n=2}");
    assertThat(a.takeIncidents()).containsExactly(UNTRUSTED);
  }

  @Test
  void aPrivilegeIsCarriedOnlyFromANodeThatIsTrustedWithItsTag() throws Exception {
    join(a, b);
    delegate(a, a.nameOf("given"), b);
    List<Tag> there = List.of(b.tag(a.nameOf("given")), b.tag(a.nameOf("kept")));
    List<Tag> here = List.of(a.tag(a.nameOf("given")), a.tag(a.nameOf("kept")));
    List<Boolean> held = new CopyOnWriteArrayList<>();
    a.unit(
        c ->
            c.subscribe(
                Filter.exists("key"),
                e -> {
                  e.readPart("key");
                  here.forEach(tag -> held.add(c.holds(tag, Privilege.REMOVE)));
                  held.add(c.holds(here.get(0), Privilege.ADD));
                }));
    start();
    b.publish(
        e -> {
          e.addPart("key", 0);
          there.forEach(tag -> e.attachPrivilegeToPart("key", tag, Privilege.REMOVE));
        });
    settle();
    assertThat(held).containsExactly(true, false, false);
    assertThat(a.takeIncidents()).containsExactly(UNTRUSTED);
  }

  @Test
  void aChainIsCheckedWithoutAskingTheCreator() throws Exception {
    NodeHost creator = new NodeHost("offline", folder, clock);
    NodeHost middle = new NodeHost("middle", folder, clock);
    creator.close();
    middle.close();
    TagName exchange = creator.nameOf("exchange");
    Delegation first = creator.key.delegate(exchange, middle.key.id(), NodeHost.FAR);
    join(a, b);
    b.builder.delegation(middle.key.delegate(first, exchange, b.key.id(), NodeHost.FAR));
    Tag there = b.tag(exchange);
    List<String> believed = a.watch(Label.endorsed(a.tag(exchange)), "n > 0");
    start();
    b.publish(Label.endorsed(there), e -> e.addPart("n", 1));
    settle();
    assertThat(believed).containsExactly("{n=1}");
  }

  @Test
  void aProofThatCameWithAnEventChangesNothingElse() throws Exception {
    NodeHost creator = host("creator");
    TagName red = creator.nameOf("red");
    join(a, b);
    b.builder.delegation(creator.key.delegate(red, b.key.id(), NodeHost.FAR));
    Tag there = b.tag(red);
    Tag here = a.tag(red);
    start();
    b.publish(Label.endorsed(there), e -> e.addPart("n", 1));
    settle();
    a.publish(e -> e.addSecretPart("n", 2, here));
    settle();
    assertThat(transport.records(b.address.topic())).isEmpty();
  }

  @Test
  void anEndorsementEndsWithItsDelegationWhateverTheSendersClockSays() throws Exception {
    TagName exchange = a.nameOf("exchange");
    join(a, b);
    b.builder.clock(Clock.fixed(BEGINNING, ZoneOffset.UTC));
    b.builder.delegation(a.key.delegate(exchange, b.key.id(), BEGINNING.plusSeconds(60)));
    Tag there = b.tag(exchange);
    List<String> believed = a.watch(Label.endorsed(a.tag(exchange)), "n > 0");
    start();
    for (int second : new int[] {59, 60}) {
      now = BEGINNING.plusSeconds(second);
      b.publish(Label.endorsed(there), e -> e.addPart("n", second));
      settle();
    }
    assertThat(believed).containsExactly("{n=59}");
    assertThat(a.takeIncidents()).containsExactly(UNTRUSTED);
  }

  @Test
  void secretsStopWhenTheDelegationEndsAndFlowAgainWhenItIsRenewed() throws Exception {
    join(a, b);
    Tag red = a.tag(a.nameOf("red"));
    List<String> host = b.tap();
    start();
    a.node.trust("b", red, Duration.ofMinutes(1));
    for (int second : new int[] {59, 60}) {
      now = BEGINNING.plusSeconds(second);
      a.publish(e -> e.addSecretPart("n", second, red));
      settle();
    }
    await(() -> a.node.count(EXPIRED) == 1);
    a.node.trust("b", red, Duration.ofMinutes(1));
    a.publish(e -> e.addSecretPart("n", 61, red));
    settle();
    assertThat(host).containsExactly("[n=59]", "[n=61]");
    assertThat(a.takeIncidents()).containsExactly(EXPIRED);
  }

  @Test
  void aHostCannotPassOnTrustThatItLacks() throws Exception {
    join(a, b);
    Tag unshared = a.tag(host("c").nameOf("red"));
    start();
    assertThatThrownBy(() -> a.node.trust("b", unshared, Duration.ofHours(1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Get a delegation first");
  }
}
