package io.defcon.remote.node;

import static io.defcon.remote.node.Incident.Kind.FORGOTTEN;
import static io.defcon.remote.node.Incident.Kind.UNTRUSTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** A released state goes to those receivers, on any node, that no earlier state matched. */
class ReleaseTest extends NodeTestBase {
  @Test
  void aReleaseOfAnImportedEventThatWasForgottenIsReported() throws Exception {
    NodeHost c = host("c");
    join(a, b);
    join(a, c);
    b.builder.remember(1);
    c.unit(u -> u.subscribe(Filter.eq("trade", 1), e -> e.addPart("y", true)));
    List<String> seen = b.watch(Label.PUBLIC, "y");
    a.start(transport);
    b.start(transport);
    a.publish(e -> e.addPart("trade", 1));
    a.publish(e -> e.addPart("trade", 2));
    settle();

    start();

    assertThat(seen).containsExactly("{trade=1, y=true}");
    assertThat(b.takeIncidents()).containsExactly(Incident.Kind.FORGOTTEN);
  }

  @Test
  void aPeerIsNotBlamedForRetellingThisNodesEndorsementNorBelieved() throws Exception {
    join(a, b);
    a.builder.remember(1);
    Label endorsed = Label.endorsed(a.tag(a.nameOf("exchange")));
    b.unit(u -> u.subscribe(Filter.eq("trade", 1), e -> e.addPart("y", true)));
    List<Label> labels = new CopyOnWriteArrayList<>();
    a.unit(
        u -> u.subscribe(Filter.exists("y"), e -> labels.add(e.readPart("trade").get(0).label())));
    a.start(transport);
    a.publish(endorsed, e -> e.addPart("trade", 1));
    a.publish(e -> e.addPart("trade", 2));
    settle();

    start();

    assertThat(labels).containsExactly(Label.PUBLIC);
    assertThat(a.takeIncidents()).containsExactly(Incident.Kind.FORGOTTEN);
  }

  @Test
  void aStateThatIsReleasedAbroadIsAStateOfTheSameEventAtHome() throws Exception {
    join(a, b);
    Tag red = a.defcon.createTag("red");
    adds(b, "trade = 1", "name", "acme");
    List<String> early = a.watch(Label.PUBLIC, "trade = 1");
    List<String> late = a.watch(Label.secret(red), "name IS NOT NULL");
    start();
    a.publish(e -> e.addPart("trade", 1).addSecretPart("stayed", "home", red));
    settle();
    assertThat(early).containsExactly("{trade=1}");
    assertThat(late).containsExactly("{name=acme, stayed=home, trade=1}");
    assertThat(transport.records(b.address.topic())).as("its own part is not sent back").hasSize(1);
  }

  @Test
  void aStateThatIsReleasedAtHomeIsAStateOfTheSameEventAbroad() throws Exception {
    join(a, b);
    adds(a, "trade = 1", "name", "acme");
    List<String> early = b.watch(Label.PUBLIC, "trade = 1");
    List<String> late = b.watch(Label.PUBLIC, "name IS NOT NULL");
    start();
    a.publish(e -> e.addPart("trade", 1));
    settle();
    assertThat(early).containsExactly("{trade=1}");
    assertThat(late).containsExactly("{name=acme, trade=1}");
  }

  @Test
  void theStatesOfTwoPeersMeetAtHomeAndReachEachOtherOnce() throws Exception {
    NodeHost c = host("c");
    join(a, b);
    join(a, c);
    join(b, c);
    adds(b, "trade = 1", "buyer", "b");
    adds(c, "trade = 1", "seller", "c");
    List<List<String>> seen =
        hosts.stream()
            .map(host -> host.watch(Label.PUBLIC, "buyer IS NOT NULL AND seller IS NOT NULL"))
            .toList();
    start();
    a.publish(e -> e.addPart("trade", 1));
    settle();
    assertThat(seen).containsOnly(List.of("{buyer=b, seller=c, trade=1}"));
  }

  @Test
  void twoNodesThatReplaceOnePartLeaveBothVersions() throws Exception {
    join(a, b);
    for (NodeHost host : hosts) {
      host.unit(
          c ->
              c.subscribe(
                  Filter.eq("price", 1),
                  e ->
                      e.delPart(Label.PUBLIC, "price")
                          .addPart("price", host.name)
                          .addPart(host.name, true)));
    }
    List<String> home = a.watch(Label.PUBLIC, "a AND b");
    List<String> abroad = b.watch(Label.PUBLIC, "a AND b");
    start();
    a.publish(e -> e.addPart("price", 1));
    settle();
    for (List<String> seen : List.of(home, abroad)) {
      assertThat(seen).singleElement().asString().matches(".*price=\\[(a, b|b, a)]}");
    }
  }

  @Test
  void anEventFirstCrossesInTheStateThatTheFilterMatches() throws Exception {
    a.builder.peer("b", b.address).export("b", Filter.exists("checked"));
    introduce(b, a);
    adds(a, "order = 1", "checked", true);
    List<String> seen = b.watch(Label.PUBLIC, "order = 1");
    List<String> published = new ArrayList<>();
    b.defcon
        .openPort("strict", Label.PUBLIC)
        .subscribe(
            Filter.any(),
            SubscriptionOptions.defaults().asPublished(),
            e -> published.add(e.toString()));
    start();
    a.publish(e -> e.addPart("order", 1));
    settle();
    assertThat(seen).containsExactly("{checked=true, order=1}");
    assertThat(published).isEmpty();
  }

  @Test
  void aSecretReleaseIsNotWhatSendsAPublicPart() throws Exception {
    a.builder.peer("b", b.address).export("b", Filter.exists("flag"));
    introduce(b, a);
    delegate(a, a.nameOf("red"), b);
    Tag red = a.tag(a.nameOf("red"));
    a.unit(
        spec -> spec.input(Label.secret(red)),
        c -> c.subscribe(Filter.exists("n"), e -> e.addPart("flag", true)));
    List<String> host = b.tap();
    start();
    a.publish(e -> e.addPart("n", 1));
    settle();
    assertThat(host).containsExactly("[flag=true]");
  }

  @Test
  void aSecretReleaseSendsAnUntrustedNodeNothing() throws Exception {
    join(a, b);
    Tag red = a.defcon.createTag("red");
    a.unit(
        spec -> spec.input(Label.secret(red)),
        c -> c.subscribe(Filter.exists("n"), e -> e.addPart("flag", true)));
    List<String> local = a.watch(Label.secret(red), "flag");
    start();
    a.publish(e -> e.addPart("n", 1));
    settle();
    assertThat(local).hasSize(1);
    assertThat(a.node.exported()).isEqualTo(1);
  }

  @Test
  void anUntrustedNodeCannotDeleteAnEndorsedPart() throws Exception {
    join(a, b);
    Tag here = a.tag(a.nameOf("exchange"));
    Tag there = b.tag(a.nameOf("exchange"));
    b.unit(
        spec -> spec.output(Label.endorsed(there)),
        c ->
            c.subscribe(
                Filter.exists("price"),
                e ->
                    e.delPart(Label.endorsed(there), "price")
                        .addPart(Label.PUBLIC, "tampered", true)));
    List<String> seen = a.watch(Label.PUBLIC, "tampered");
    start();
    a.publish(Label.endorsed(here), e -> e.addPart("price", 13));
    settle();
    assertThat(seen).containsExactly("{price=13, tampered=true}");
    assertThat(a.takeIncidents()).containsExactly(UNTRUSTED);
  }

  @Test
  void aReleaseOfAForgottenEventStillSkipsThoseWhoMatchedBefore() throws Exception {
    join(a, b);
    a.builder.remember(1);
    adds(b, "trade = 1", "name", "acme");
    List<String> early = a.watch(Label.PUBLIC, "trade = 1");
    List<String> late = a.watch(Label.PUBLIC, "name IS NOT NULL");
    a.start(transport);
    a.publish(e -> e.addPart("trade", 1));
    a.publish(e -> e.addPart("trade", 2));
    settle();
    start();
    assertThat(early).containsExactly("{trade=1}");
    assertThat(late).containsExactly("{name=acme, trade=1}");
    assertThat(a.takeIncidents()).containsExactly(FORGOTTEN);
  }

  @Test
  void aNodeWhoseTrustHasEndedCannotDeleteASecretThatItWasSent() throws Exception {
    join(a, b);
    Tag here = a.tag(a.nameOf("red"));
    Tag there = b.tag(a.nameOf("red"));
    delegate(a, a.nameOf("red"), b, BEGINNING.plusSeconds(60));
    b.unit(
        spec -> spec.input(Label.secret(there)),
        c ->
            c.subscribe(
                Filter.exists("price"),
                e -> e.delPart(Label.PUBLIC, "price").addPart("tampered", true)));
    List<String> seen = a.watch(Label.secret(here), "tampered");
    a.start(transport);
    a.publish(e -> e.addSecretPart("price", 13, here));
    settle();
    now = now.plusSeconds(60);
    start();
    await(() -> a.incidents.size() == 2);
    assertThat(seen).containsExactly("{price=13, tampered=true}");
    assertThat(a.takeIncidents()).containsExactlyInAnyOrder(UNTRUSTED, Incident.Kind.EXPIRED);
  }

  private static void adds(NodeHost host, String selector, String part, Object value) {
    host.unit(c -> c.subscribe(Filter.parse(selector), e -> e.addPart(part, value)));
  }
}
