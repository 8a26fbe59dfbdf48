package io.defcon.remote.node;

import static org.assertj.core.api.Assertions.assertThat;

import hosts.Quote;
import hosts.Unshared;
import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.TagName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What leaves a node. */
class SecrecyTest extends NodeTestBase {
  @Test
  void aSecretPartReachesATrustedNodeAndKeepsItsLabel() throws Exception {
    TagName red = a.nameOf("red");
    join(a, b);
    delegate(a, red, b);
    Tag here = a.tag(red);
    List<String> cleared = b.watch(Label.secret(b.tag(red)), "n = 1");
    List<String> others = b.watch(Label.PUBLIC, "n = 1");
    start();
    a.publish(e -> e.addPart("n", 1).addSecretPart("who", "acme", here));
    settle();
    assertThat(cleared).containsExactly("{n=1, who=acme}");
    assertThat(others).containsExactly("{n=1}");
  }

  @Test
  void aPartNeedsTrustInAllItsSecrecyTags() throws Exception {
    join(a, b);
    delegate(a, a.nameOf("red"), b);
    Tag red = a.tag(a.nameOf("red"));
    Tag blue = a.tag(a.nameOf("blue"));
    List<String> host = b.tap();
    start();
    a.publish(e -> e.addSecretPart("one", 1, red).addSecretPart("both", 2, red, blue));
    settle();
    assertThat(host).containsExactly("[one=1]");
  }

  @Test
  void aPartThatIsLeftOutLeavesNoTraceNotEvenInTheSize() throws Exception {
    join(a, b);
    Tag red = a.tag(a.nameOf("red"));
    start();
    a.publish(e -> e.addPart("n", 1).addPart("m", 2));
    settle();
    a.publish(e -> e.addPart("n", 1).addSecretPart("who", "x".repeat(500), red).addPart("m", 2));
    settle();
    a.publish(e -> e.addSecretPart("who", "acme", red));
    settle();
    List<byte[]> records = transport.records(b.address.topic());
    assertThat(records).hasSize(2);
    assertThat(records.get(1)).hasSameSizeAs(records.get(0));
  }

  @Test
  void theHostsFilterDecidesAndSubscriptionsStayAtHome() throws Exception {
    a.builder.peer("b", b.address).export("b", Filter.parse("type = 'tick'"));
    introduce(b, a);
    List<String> seen = b.watch(Label.PUBLIC, "type IN ('tick', 'order')");
    start();
    a.publish(e -> e.addPart("type", "order"));
    a.publish(e -> e.addPart("type", "tick"));
    settle();
    assertThat(seen).containsExactly("{type=tick}");
    assertThat(transport.records(a.address.topic())).as("nor is anything acknowledged").isEmpty();
  }

  @Test
  void aSecretThatMatchesTheFilterDoesNotSendAPublicPart() throws Exception {
    a.builder.peer("b", b.address).export("b", Filter.parse("side = 'buy'"));
    introduce(b, a);
    delegate(a, a.nameOf("red"), b);
    Tag red = a.tag(a.nameOf("red"));
    List<String> host = b.tap();
    start();
    a.publish(e -> e.addPart("n", 1).addSecretPart("side", "buy", red));
    settle();
    assertThat(host).containsExactly("[side=buy]");
  }

  @Test
  void aSecretThatFailsTheFilterDoesNotHoldBackAPublicPart() throws Exception {
    a.builder.peer("b", b.address).export("b", Filter.parse("veto IS NULL"));
    introduce(b, a);
    Tag red = a.tag(a.nameOf("red"));
    List<String> host = b.tap();
    start();
    a.publish(e -> e.addPart("n", 1).addSecretPart("veto", true, red));
    settle();
    assertThat(host).containsExactly("[n=1]");
  }

  @Test
  void aTagThatComesBackIsTheSameTag() throws Exception {
    join(a, b);
    Tag unnamed = a.defcon.createTag("unnamed");
    List<String> back = a.watch(Label.secret(unnamed), "reply IS NOT NULL");
    List<String> others = a.watch(Label.PUBLIC, "reply IS NOT NULL");
    b.unit(
        c ->
            c.subscribe(
                Filter.exists("tag"),
                e ->
                    c.publish(c.createEvent().addSecretPart("reply", 7, e.get("tag", Tag.class)))));
    start();
    a.publish(e -> e.addPart("tag", unnamed));
    settle();
    assertThat(back).containsExactly("{reply=7}");
    assertThat(others).isEmpty();
  }

  @Test
  void twoNodesTagsOfOneNameAreTwoTags() throws Exception {
    join(a, b);
    delegate(a, a.nameOf("red"), b);
    Tag red = a.tag(a.nameOf("red"));
    List<String> seen = b.watch(Label.secret(b.tag(b.nameOf("red"))), "who IS NOT NULL");
    start();
    a.publish(e -> e.addSecretPart("who", "acme", red));
    settle();
    assertThat(b.node.imported()).isEqualTo(1);
    assertThat(seen).isEmpty();
  }

  @Test
  void oneCertificateCoversEveryTagOfAClassAndNoOther() throws Exception {
    join(a, b);
    delegate(a, TagName.classOf(a.key.id(), "order"), b);
    Tag hosts = a.defcon.createTag("order");
    a.unit(
        c ->
            c.subscribe(
                Filter.exists("make"),
                e -> {
                  Tag tag = c.createTag(e.getString("make"));
                  c.publish(c.createEvent().addSecretPart("of", e.getString("make"), tag));
                }));
    List<String> host = b.tap();
    start();
    for (String name : List.of("order", "plan", "order")) {
      a.publish(e -> e.addPart("make", name));
    }
    a.publish(e -> e.addSecretPart("of", "host", hosts));
    settle();
    assertThat(host)
        .filteredOn(e -> e.startsWith("[of"))
        .containsExactly("[of=order]", "[of=order]");
  }

  @Test
  void aThirdNodesSecretGoesOnOnlyWithACertificateForTheRecipient() throws Exception {
    NodeHost c = host("c");
    TagName red = a.nameOf("red");
    join(a, b);
    join(b, c);
    Delegation toB = delegate(a, red, b);
    Tag there = b.tag(red);
    List<String> host = c.tap();
    start();
    b.publish(e -> e.addSecretPart("n", 1, there));
    settle();
    b.node.add(b.key.delegate(toB, red, c.key.id(), NodeHost.FAR));
    b.publish(e -> e.addSecretPart("n", 2, there));
    settle();
    assertThat(host).containsExactly("[n=2]");
  }

  @Test
  void aPeersEventsAreNotPassedOn() throws Exception {
    NodeHost c = host("c");
    join(a, b);
    join(b, c);
    join(a, c);
    List<String> seen = c.watch(Label.PUBLIC, "n = 1");
    start();
    a.publish(e -> e.addPart("n", 1));
    settle();
    assertThat(seen).hasSize(1);
    assertThat(transport.total()).isEqualTo(2);
  }

  @Test
  void aUnitWithBothDelegatePrivilegesGivesTrustForItsNextEvent() throws Exception {
    join(a, b);
    List<String> host = b.tap();
    start();
    a.unit(
        c -> {
          Tag tag = c.createTag("my plan is to buy");
          c.publish(c.createEvent().addSecretPart("n", 1, tag));
          c.subscribe(
              Filter.exists("go"),
              e -> {
                c.call(Node.TRUST_GATE, trust(tag), Boolean.class);
                c.publish(c.createEvent().addSecretPart("n", 2, tag));
              });
        });
    settle();
    a.publish(e -> e.addPart("go", true));
    settle();
    assertThat(host).containsExactly("[go=true]", "[n=2]");
  }

  @Test
  void aUnitThatLacksAPrivilegeOrHasReadASecretCannotGiveTrust() throws Exception {
    join(a, b);
    Tag red = a.defcon.createTag("red");
    Tag blue = a.defcon.createTag("blue");
    List<String> refusals = new CopyOnWriteArrayList<>();
    start();
    for (Privilege only : List.of(Privilege.DELEGATE_ADD, Privilege.DELEGATE_REMOVE)) {
      a.unit(
          spec -> spec.grant(red, only, Privilege.ADD, Privilege.REMOVE),
          c -> refusals.add(outcome(() -> c.call(Node.TRUST_GATE, trust(red), Boolean.class))));
    }
    a.unit(
        spec -> spec.grant(red, Privilege.values()).grant(blue, Privilege.ADD),
        c -> {
          c.changeInOutLabel(LabelChange.ADD_SECRECY, blue);
          refusals.add(outcome(() -> c.call(Node.TRUST_GATE, trust(red), Boolean.class)));
        });
    a.publish(e -> e.addSecretPart("n", 1, red));
    settle();
    assertThat(refusals).hasSize(3).containsOnly("PrivilegeException");
    assertThat(transport.total()).isZero();
  }

  @Test
  void whatAUnitCallsItsTagStaysAtHome() throws Exception {
    join(a, b);
    List<String> names = new CopyOnWriteArrayList<>();
    b.defcon
        .openPort("names", Label.PUBLIC)
        .subscribe(Filter.exists("tag"), e -> names.add(b.defcon.nameOf(e.get("tag", Tag.class))));
    start();
    a.unit(c -> c.publish(c.createEvent().addPart("tag", c.createTag("buy BAC"))));
    settle();
    assertThat(names).singleElement().asString().doesNotContain("BAC");
  }

  @Test
  void valuesArriveAsTheyWere() throws Exception {
    join(a, b);
    a.builder.share(Quote.class, Quote.Side.class);
    b.builder.share(Quote.class, Quote.Side.class);
    List<Object> values =
        List.of(
            1,
            1L,
            'B',
            -0.0,
            new BigDecimal("13.80"),
            "\ud800 lone",
            LocalDate.EPOCH,
            Map.of("k", List.of(1, "two")),
            new Quote("BAC", 13, Quote.Side.BUY, "x"));
    List<Event> events = new CopyOnWriteArrayList<>();
    b.defcon.openPort("all", Label.PUBLIC).subscribe(Filter.any(), events::add);
    start();
    values.forEach(value -> a.publish(e -> e.addPart("v", value)));
    settle();
    assertThat(events).extracting(e -> e.get("v", Object.class)).isEqualTo(values);
  }

  @Test
  void aSecretPartThatCannotCrossCostsNoOtherPart() throws Exception {
    join(a, b);
    delegate(a, a.nameOf("red"), b);
    Tag red = a.tag(a.nameOf("red"));
    a.builder.share(Quote.class, Quote.Side.class);
    List<String> host = b.tap();
    start();
    for (Object awkward :
        List.of(new Unshared("x"), new Quote("BAC", 1, Quote.Side.BUY, "only a has the type"))) {
      a.publish(e -> e.addPart("n", 1).addSecretPart("v", awkward, red));
    }
    settle();
    assertThat(host).containsExactly("[n=1]", "[n=1]");
    assertThat(a.takeIncidents()).containsExactly(Incident.Kind.LOST);
    assertThat(b.takeIncidents()).containsExactly(Incident.Kind.SET_ASIDE);
  }

  @Test
  void identityDoesNotShowWhichEventsSharedARecord() throws Exception {
    join(a, b);
    Label endorsed = Label.endorsed(a.tag(a.nameOf("exchange")));
    List<Part> parts = new CopyOnWriteArrayList<>();
    b.defcon
        .openPort("all", Label.PUBLIC)
        .subscribe(Filter.any(), e -> parts.addAll(e.readPart("n")));
    start();
    for (int round = 0; round < 2; round++) {
      transport.setDown(true);
      for (int n = 0; n < 50; n++) {
        a.publish(endorsed, e -> e.addPart("n", 1));
      }
      transport.setDown(false);
      settle();
    }
    assertThat(transport.total()).isBetween(2, 99);
    assertThat(parts).hasSize(100).allMatch(part -> part.name() == parts.get(0).name());
    Set<Label> objects = Collections.newSetFromMap(new IdentityHashMap<>());
    parts.forEach(part -> objects.add(part.label()));
    assertThat(objects).hasSize(100);
  }

  private static Map<String, Object> trust(Tag tag) {
    return Map.of("tag", tag, "node", "b", "for", Duration.ofHours(1));
  }

  private static String outcome(Runnable call) {
    try {
      call.run();
      return "allowed";
    } catch (RuntimeException e) {
      return e.getClass().getSimpleName();
    }
  }
}
