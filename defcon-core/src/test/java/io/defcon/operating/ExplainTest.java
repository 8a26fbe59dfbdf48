package io.defcon.operating;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitSpec;
import io.defcon.host.Explanation;
import io.defcon.host.Port;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import io.defcon.testing.Inventor;
import io.defcon.testing.Mind;
import io.defcon.testing.RuntimeTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExplainTest extends RuntimeTest {
  private UnitHandle subscriber(String selector, SubscriptionOptions options, Label input) {
    return deploy(unit(c -> c.subscribe(Filter.parse(selector), options, seen::add)).input(input));
  }

  private Event tick(Label label) {
    return defcon.openPort("feed", label).createEvent().addPart("type", "tick");
  }

  @Test
  void itNamesTheTermThatFailsAndWhatItFound() {
    UnitHandle unit =
        subscriber("type = 'tick' AND price < 14 AND (size > 1 OR urgent)", OPTIONS, Label.PUBLIC);
    Explanation explanation =
        unit.explain(tick(Label.PUBLIC).addPart("price", "13").addPart("size", 5));
    assertThat(explanation.delivered()).isFalse();
    assertThat(explanation.reasons())
        .singleElement()
        .asString()
        .endsWith(": price < 14 is false, since price is the text '13'.");
    assertThat(unit.explain(tick(Label.PUBLIC).addPart("prise", 1).addPart("size", 5)).toString())
        .endsWith("is unknown, since the event has no price, only type, prise, size.");
  }

  @Test
  void itNamesTheHiddenPartAndTheTagThatIsWanted() {
    Event event = tick(Label.endorsed(green)).addSecretPart("price", 13, red, blue);
    assertThat(subscriber("price < 14", OPTIONS, Label.secret(blue)).explain(event).reasons())
        .containsExactly(
            "unit does not get it through [price < 14]: price < 14 is unknown, since price is hidden.",
            "The part 'price' is hidden from unit: it is secret to 'red', which the input label lacks.");
    assertThat(
            subscriber("type = 'tick'", OPTIONS.endorsedBy(blue), Label.endorsed(green))
                .explain(event)
                .toString())
        .contains(
            "no part is visible", "not endorsed with 'blue', which the subscription asks for");
    Explanation partly = subscriber("type = 'tick'", OPTIONS, Label.PUBLIC).explain(event);
    assertThat(partly.delivered()).isTrue();
    assertThat(partly.toString()).contains("gets it", "'price' is hidden");
  }

  @Test
  void itCoversUnitsThatHaveEndedDescendantsInstancesAndPorts() {
    Event event = tick(Label.secret(red));
    UnitSpec owner =
        unit(c -> c.subscribeManaged(type("tick"), managed((instance, e, count) -> {})));
    assertThat(deploy(owner).explain(event).toString())
        .contains("No instance", "it would need 'red'");
    assertThat(deploy(owner.grant(red, Privilege.ADD)).explain(event).toString())
        .contains("bound by 'red' gets it");
    UnitHandle parent =
        deploy(
            unit(
                c -> {
                  c.instantiateUnit(unit(child -> child.subscribe(type("tick"), e -> {})));
                  c.stop();
                }));
    assertThat(parent.explain(tick(Label.PUBLIC)).toString())
        .contains("unit/Scripts$Plain gets it", "unit is stopped");
    Port port = defcon.openPort("desk", Label.PUBLIC);
    assertThat(port.explain(event).reasons()).containsExactly("desk has no subscriptions.");
    port.subscribe(Filter.any(), e -> {});
    assertThat(port.explain(event).toString()).contains("secret to 'red'");
  }

  @Test
  void aReleaseIsExplainedByTheStatesBeforeIt() {
    List<Tap.Observation> states = new ArrayList<>();
    defcon.tap(Filter.any(), states::add);
    UnitHandle first = deploy(unit(c -> c.subscribe(type("x"), e -> e.addPart("more", 1))));
    UnitHandle strict = subscriber("more = 1", OPTIONS.asPublished(), Label.PUBLIC);
    send("x");
    assertThat(first.explain(states.get(0)).delivered()).isTrue();
    assertThat(first.explain(states.get(1)).toString()).contains("an earlier state");
    assertThat(strict.explain(states.get(1)).toString()).contains("only as published");
  }

  @Test
  void itAgreesWithWhatIsThenDelivered() {
    Mind mind = new Mind(1);
    Inventor invent = new Inventor(mind, List.of(red, blue, green));
    int delivered = 0;
    for (int i = 0; i < 2_000; i++) {
      Filter filter = invent.filter();
      UnitHandle unit =
          deploy(
              unit(c -> {
                    if (mind.oneIn(3)) {
                      c.subscribeManaged(filter, managed((instance, e, count) -> {}));
                    } else {
                      c.subscribe(filter, e -> {});
                    }
                  })
                  .input(invent.label())
                  .grant(red, Privilege.ADD));
      try (Port port = defcon.openPort("feed", invent.label())) {
        Event event = port.createEvent();
        IntStream.range(0, 3)
            .forEach(part -> event.addPart(invent.label(), invent.name(), invent.value()));
        Explanation explanation = unit.explain(event);
        port.publish(event);
        settle();
        assertThat(explanation.reasons()).isNotEmpty();
        assertThat(explanation.delivered())
            .as("%s", explanation)
            .isEqualTo(unit.counters().deliveries() > 0);
        delivered += explanation.delivered() ? 1 : 0;
      }
      unit.undeploy();
    }
    assertThat(delivered).isBetween(200, 1_800);
  }

  @Test
  void textFromAnEventStaysOnOneLine() {
    assertThat(
            subscriber("p = 1", OPTIONS, Label.PUBLIC)
                .explain(tick(Label.PUBLIC).addPart("p", "a\nb\u001b"))
                .toString())
        .matches("\\P{Cc}+");
  }

  @Test
  void explainingReportsNoLimit() {
    UnitHandle unit =
        deploy(
            unit(c -> c.subscribeManaged(Filter.exists("n"), managed((instance, e, count) -> {})))
                .grant(red, Privilege.ADD)
                .grant(blue, Privilege.ADD)
                .limits(Limits.defaults().with(Limit.MANAGED_SECRECY_SETS, 1)));
    Event event = defcon.openPort("feed", Label.PUBLIC).createEvent();

    assertThat(
            unit.explain(event.addSecretPart("n", 1, red).addSecretPart("n", 2, blue)).delivered())
        .isTrue();
    assertThat(heard.limits).isEmpty();
  }

  @Test
  void anEventThatASecretPortReceivedKeepsItsOwnLabels() {
    UnitHandle unit = deploy(unit(c -> c.subscribe(Filter.exists("n"), e -> {})));
    List<Event> received = watch(Label.secret(red), Filter.any());
    send(event -> event.addPart("n", 1));

    assertThat(unit.explain(received.get(0)).delivered()).isTrue();
  }

  @Test
  void anUnpublishedEventIsJudgedAtItsAuthorsOutputLabelNow() {
    UnitHandle reader = subscriber("type = 'tick'", OPTIONS, Label.PUBLIC);
    List<Event> events = new ArrayList<>();
    deploy(
        unit(
            c -> {
              events.add(c.createEvent().addPart("type", "tick"));
              events.add(c.createEvent().addPart("type", "tick"));
              c.publish(events.get(0));
              c.changeOutLabel(LabelChange.ADD_SECRECY, c.createTag("own"));
            }));
    assertThat(events).map(event -> reader.explain(event).delivered()).containsExactly(true, false);
  }
}
