package io.defcon.operating;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.FreezableList;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Subscription;
import io.defcon.UnitContext;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.OnEachRuntime;
import io.defcon.testing.Recorder;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetainTest extends OnEachRuntime {
  private Subscription rule;

  @BeforeEach
  void retain() {
    rule = defcon.retain(type("ref"), "key");
  }

  private static Event ref(Event event, String key, int value) {
    return event.addPart("type", "ref").addPart("key", key).addPart("value", value);
  }

  private void send(Label label, String key, int value) {
    send(label, event -> ref(event, key, value));
  }

  /** The values that a unit gets if it is deployed now. */
  private List<Object> late(Label input) {
    List<Object> values = Recorder.synchronizedList();
    deploy(
            unit(c -> c.subscribe(Filter.exists("value"), e -> values.add(e.getLong("value"))))
                .input(input))
        .undeploy();
    return values;
  }

  @Test
  void aLateUnitGetsTheLatestForEachKeyOnceAndBeforeWhatFollows() {
    send(Label.PUBLIC, "a", 1);
    send(Label.PUBLIC, "b", 2);
    send(Label.PUBLIC, "a", 3);
    send(event -> event.addPart("type", "other").addPart("key", "b").addPart("value", 9));
    defcon.retain(Filter.any(), "type");
    Port port = defcon.openPort("feed", Label.PUBLIC);
    defcon.deployTrusted(
        "late", unit(c -> c.subscribe(Filter.any(), e -> seen.add(e.getLong("value")))));
    port.publish(ref(port.createEvent(), "b", 4));
    settle();
    assertThat(heard.limits).isEmpty();
    assertThat(seen).containsExactly(2L, 3L, 4L);
    assertThat(late(Label.PUBLIC)).containsExactly(3L, 4L);
  }

  @Test
  void neitherASecretNorAForgeryDisplacesAValue() {
    send(Label.endorsed(green), "a", 1);
    send(Label.secret(red).plusIntegrity(green), "a", 2);
    send(Label.PUBLIC, "a", 3);
    assertThat(late(Label.endorsed(green))).containsExactly(1L);
    assertThat(late(Label.PUBLIC)).containsExactly(1L, 3L);
    assertThat(late(Label.secret(red))).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aHiddenPartChangesNothingForThoseWhoCannotSeeIt() {
    send(Label.PUBLIC, "a", 1);
    send(event -> ref(event, "a", 2).addSecretPart("note", 0, red));
    send(event -> event.addSecretPart("type", "ref", red).addPart("key", "b").addPart("value", 3));
    send(event -> event.addPart("type", "ref").addSecretPart("key", "c", red).addPart("value", 4));
    assertThat(late(Label.PUBLIC)).containsExactly(2L);
    assertThat(late(Label.secret(red))).containsExactly(1L, 2L, 4L);
  }

  @Test
  void anEventIsKeptAsPublished() {
    deploy(unit(c -> c.subscribe(type("ref"), e -> e.addPart("value", 2))));
    send(Label.PUBLIC, "a", 1);
    assertThat(late(Label.PUBLIC)).containsExactly(1L);
  }

  @Test
  void portsPullUnitsAndManagedInstancesGetThemToo() {
    send(Label.secret(red), "a", 1);
    List<Event> atPort = watch(Label.secret(red), type("ref"));
    deploy(
        pull(
                c -> {},
                c -> {
                  c.subscribe(type("ref"));
                  seen.add(c.getEvent().event().getLong("value"));
                })
            .input(Label.secret(red)));
    deploy(
        unit(c ->
                c.subscribeManaged(
                    type("ref"), managed((instance, e, count) -> seen.add(instance.inputLabel()))))
            .grant(red, Privilege.ADD));
    assertThat(atPort).hasSize(1);
    assertThat(seen).containsExactly(1L, Label.secret(red));
  }

  @Test
  void aSubscriptionMadeWhileAnEventIsDispatchedGetsItOnce() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("ref"),
                    first -> c.subscribe(type("ref"), e -> seen.add(e.getLong("value"))))));
    send(Label.PUBLIC, "a", 1);
    assertThat(seen).containsExactly(1L);
  }

  private void subscribeForEver(UnitContext context) {
    Subscription[] own = new Subscription[1];
    own[0] =
        context.subscribe(
            type("ref"),
            e -> {
              own[0].cancel();
              subscribeForEver(context);
            });
  }

  @Test
  void anEndlessChainOfReplaysDoesNotHoldUpOtherEvents() {
    send(Label.PUBLIC, "a", 1);
    UnitHandle chain =
        defcon.deployTrusted(
            "chain",
            unit(
                c -> {
                  c.subscribe(type("stop"), e -> c.stop());
                  subscribeForEver(c);
                }));
    send("stop");
    assertThat(chain.state()).isEqualTo(UnitHandle.State.STOPPED);
  }

  @Test
  void pastTheLimitKnownKeysAreStillRenewedAndOnlyEndorsedOnesCount() {
    restart(Limits.defaults().with(Limit.RETAINED_EVENTS, 1));
    rule = defcon.retain(type("ref"), "key", green);
    send(Label.PUBLIC, "z", 0);
    send(Label.endorsed(green), "a", 1);
    send(Label.endorsed(green), "b", 2);
    send(Label.endorsed(green), "a", 3);
    assertThat(late(Label.PUBLIC)).containsExactly(3L);
    assertThat(heard.limits).containsOnly(Limit.RETAINED_EVENTS);
    rule.cancel();
    assertThat(late(Label.PUBLIC)).isEmpty();
  }

  @Test
  void aSubscriptionThatAReplayLeadsToAlsoGetsItsReplayFirst() {
    send(Label.PUBLIC, "a", 1);
    send(Label.PUBLIC, "b", 2);
    Port port = defcon.openPort("feed", Label.PUBLIC);

    defcon.deployTrusted(
        "late",
        unit(
            c ->
                c.subscribe(
                    Filter.eq("key", "a"),
                    first ->
                        c.subscribe(
                            Filter.in("key", "b", "c"), e -> seen.add(e.getLong("value"))))));
    port.publish(ref(port.createEvent(), "c", 3));
    settle();

    assertThat(seen).containsExactly(2L, 3L);
  }

  @Test
  void aFilterOnTheKeyGetsWhatAnyOtherWould() {
    defcon.retain(type("two"), "key", green);
    send(Label.PUBLIC, "a", 1);
    send(Label.PUBLIC, "a", 2);
    send(event -> event.addPart("type", "ref").addPart("key", 7.0).addPart("value", 3));
    send(
        Label.endorsed(green),
        event ->
            event
                .addPart("type", "two")
                .addPart("key", "x")
                .addPart(Label.PUBLIC, "key", "a")
                .addPart("value", 4));

    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.parse("key = 'a' OR key = 7"), e -> seen.add(e.getLong("value")))));
    deploy(unit(c -> c.subscribe(Filter.parse("key > 6"), e -> seen.add(e.getLong("value")))));

    assertThat(seen).containsExactly(2L, 3L, 4L, 3L);
  }

  private static void multiply(UnitContext context) {
    Subscription[] own = new Subscription[1];
    own[0] =
        context.subscribe(
            type("ref"),
            e -> {
              own[0].cancel();
              multiply(context);
              multiply(context);
            });
  }

  @Test
  void aChainOfReplaysThatMultipliesFailsAtTheHardBacklog() {
    restart(Limits.defaults().with(Limit.SOFT_BACKLOG, 100).with(Limit.HARD_BACKLOG, 1_000));
    retain();
    send(Label.PUBLIC, "a", 1);

    assertThat(deploy(unit(RetainTest::multiply)).state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(take(heard.failures)).hasSize(1);
    assertThat(heard.limits).containsOnly(Limit.HARD_BACKLOG);
  }

  @Test
  void aDisplacedEventIsLetGo() {
    FreezableList<Integer> payload = new FreezableList<>();
    WeakReference<Object> old = new WeakReference<>(payload);
    send(Label.PUBLIC, withPayload(payload));
    payload = null;
    send(Label.PUBLIC, "a", 2);
    assertCollected(old);
  }

  private static Consumer<Event> withPayload(Object payload) {
    return event -> ref(event, "a", 1).addPart("payload", payload);
  }
}
