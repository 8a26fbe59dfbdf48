package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.Tag;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.IndexPlan;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.Compartments;
import io.defcon.internal.sandbox.UnitThread;
import io.defcon.testing.Principals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a round calls handlers itself, and what the thread's slot says meanwhile. */
class DeliveryRoundTest {
  private static final Quota QUOTA = new Quota(Limits.defaults());
  private static final int FRAMES = QUOTA.frames;

  private final List<String> log = new ArrayList<>();
  private final List<String> seen = new ArrayList<>();
  private final CallbackSlot slot = UnitThread.slot();
  private final DeliveryRound round = new DeliveryRound();
  private SubscriberGroup group;
  private long orders;
  private boolean open = true;

  private final class Party extends Principal {
    Party(boolean sandboxed) {
      super(Kind.UNIT, new Labels(Label.PUBLIC, Label.PUBLIC), QUOTA, new Author());
      compartmentNumber = sandboxed ? 1 : Compartments.NONE;
    }

    @Override
    protected boolean prepareDirectCalls() {
      return true;
    }

    @Override
    public void deliver(EventHandler handler, ReceivedEvent event) {
      log.add("handed");
    }

    @Override
    protected void handlerThrew(Throwable thrown) {
      log.add("threw");
    }

    @Override
    protected void finishDelivery() {
      slot.end();
      slot.set(null, null, 0);
      log.add("finished");
    }

    @Override
    public void denied(String message) {}

    @Override
    public void limitReached(Limit limit, String effect) {}
  }

  /** An earlier test on this thread may have left a signal. */
  @BeforeEach
  void clearSlot() {
    slot.end();
  }

  private LabelledSubscriber subscribe(String selector, boolean sandboxed, EventHandler then) {
    Condition filter = API.condition(Filter.parse(selector));
    EventHandler handler =
        event -> {
          log.add(
              CallbackSlot.isRunning(slot.state()) && slot.framesLeft == FRAMES
                  ? "called"
                  : "unmetered");
          then.onEvent(event);
        };
    LabelledSubscriber subscriber =
        new LabelledSubscriber(new Party(sandboxed), filter, List.of(), false, handler) {};
    subscriber.place(++orders, IndexPlan.of(filter));
    group = SubscriberGroup.with(group, subscriber);
    return subscriber;
  }

  private boolean run(Event event) {
    round.begin((Draft) event, orders);
    boolean complete =
        round.run(
            group,
            () -> {
              log.add("opened");
              return open ? slot : null;
            });
    assertThat(slot.framesLeft).isZero();
    assertThat(CallbackSlot.isRunning(slot.state())).isFalse();
    assertThat(round.newest()).isEqualTo(orders);
    return complete;
  }

  private static Event priced(double price) {
    return new Draft(Principals.unlabelled()).addPart("price", price);
  }

  @ParameterizedTest
  @ValueSource(strings = {"price IS NOT NULL", "price > 1"})
  void aRowIsCalledWithTheSlotOpenedOnce(String selector) {
    IntStream.range(0, 3).forEach(i -> subscribe(selector, true, event -> {}));
    assertThat(run(priced(2))).isTrue();
    assertThat(log).containsExactly("opened", "called", "called", "called");
    assertThat(round.done()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoneSubscriptionIsCalledDirectly(boolean sandboxed) {
    subscribe("price > 1", sandboxed, event -> {});
    run(priced(2));
    assertThat(log).containsExactly("opened", "called");
  }

  @Test
  void aCallbackThatThrowsIsFinishedByItsUnitAndTheSlotIsOpenedAgain() {
    subscribe(
        "price IS NOT NULL",
        true,
        event -> {
          throw new IOException();
        });
    subscribe("price IS NOT NULL", true, event -> {});
    run(priced(2));
    assertThat(log).containsExactly("opened", "called", "threw", "finished", "opened", "called");
  }

  @Test
  void eachUnitRunsItsOwnHandlerWhileTheSlotCannotBeOpened() {
    open = false;
    IntStream.range(0, 2).forEach(i -> subscribe("price IS NOT NULL", true, event -> {}));
    run(priced(2));
    assertThat(log).filteredOn(line -> !line.equals("opened")).containsExactly("handed", "handed");
  }

  @Test
  void aRangeIsJudgedByTheFilterOnlyOnItsBound() {
    Stream.of("price > 3", "price > 2", "price >= 2", "price > 1")
        .forEach(selector -> subscribe(selector, true, event -> {}));
    run(priced(2));
    assertThat(log).containsExactly("handed", "opened", "called");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRowStopsForANewSearchIfSomeoneCanNowSeeMoreOfTheEvent(boolean inEvent) {
    Tag tag = Entropy.secret().newTag(TagState.ofHost("secret"));
    subscribe("price IS NOT NULL", true, event -> round.noteNewReaderOf(tag));
    subscribe("price IS NOT NULL", true, event -> {});
    assertThat(run(inEvent ? priced(2).addSecretPart("note", 1, tag) : priced(2)))
        .isEqualTo(!inEvent);
    assertThat(log).containsExactly("opened", "called", inEvent ? "finished" : "called");
  }

  /** Each row has one on a bound among others that are within theirs. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "price > 2 AND size > 0",
        "price < 2 AND size > 0",
        "price > 0 AND size > 5",
        "price > 0 AND size < 5"
      })
  void aRowCallsNobodyWhoseStrictBoundIsOnlyReached(String selector) {
    Stream.of("price > 0 AND size > 0", selector, "price > 0 AND size > 0")
        .forEach(each -> subscribe(each, true, event -> seen.add(each)));
    run(priced(2).addPart("size", 5));
    assertThat(seen).hasSize(2).doesNotContain(selector);
    assertThat(log).doesNotContain("handed");
  }

  @Test
  void aRangeOnAPartBeyondTheEventsFieldsIsCalledDirectlyToo() {
    subscribe("last > 1", true, event -> {});
    run(priced(0).addPart("b", 0).addPart("c", 0).addPart("d", 0).addPart("last", 2));
    assertThat(log).containsExactly("opened", "called");
  }

  @Test
  void oneThatLeavesARowAfterThatHasGrownIsNotCalled() {
    List<LabelledSubscriber> later = new ArrayList<>();
    subscribe(
        "price IS NOT NULL",
        true,
        event -> {
          IntStream.range(0, 4)
              .forEach(i -> subscribe("price IS NOT NULL", true, newer -> seen.add("newer")));
          group = SubscriberGroup.without(group, later.get(0));
        });
    later.add(subscribe("price IS NOT NULL", true, event -> seen.add("gone")));
    subscribe("price IS NOT NULL", true, event -> seen.add("stayed"));
    round.begin((Draft) priced(2), orders);
    round.run(group, () -> slot);
    assertThat(seen).containsExactly("stayed");
  }

  @Test
  void aRowGivesBackTheRoomOfThoseThatHaveLeft() {
    List<LabelledSubscriber> all =
        IntStream.range(0, 100).mapToObj(i -> subscribe("price > 1", true, event -> {})).toList();
    all.subList(0, 95).forEach(subscriber -> group = SubscriberGroup.without(group, subscriber));
    assertThat(((SubscriberRow) group).orders).hasSizeBetween(5, 12);
    assertThat(SubscriberGroup.members(group)).isEqualTo(all.subList(95, 100));
  }

  @Test
  void oneThatIsCancelledAndStillInItsRowGetsNothing() {
    open = false;
    subscribe("price > 1", true, event -> {}).markCancelled();
    run(priced(2));
    assertThat(log).isEmpty();
  }

  @Test
  void aRoundRunsFromItsBeginningToItsEnd() {
    assertThat(round.isRunning()).isFalse();
    round.begin((Draft) priced(2), 0);
    assertThat(round.isRunning()).isTrue();
    round.end();
    assertThat(round.isRunning()).isFalse();
  }

  /** A pull unit asks again when it takes an event out of its mailbox. */
  @Test
  void aSubscriptionWantsWhatMatchesUntilItIsCancelled() {
    LabelledSubscriber subscriber = subscribe("price > 1", true, event -> {});
    assertThat(subscriber.wants((Draft) priced(2))).isTrue();
    assertThat(subscriber.wants((Draft) priced(0))).isFalse();
    subscriber.markCancelled();
    assertThat(subscriber.wants((Draft) priced(2))).isFalse();
  }
}
