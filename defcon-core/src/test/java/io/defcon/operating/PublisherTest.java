package io.defcon.operating;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.SubscriptionOptions;
import io.defcon.host.Port;
import io.defcon.testing.OnEachRuntime;
import io.defcon.testing.Recorder;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PublisherTest extends OnEachRuntime {
  private Port port;

  /** Notes its signals, and asks for nothing by itself. */
  private class Manual implements Flow.Subscriber<Event> {
    final List<Object> signals = Recorder.synchronizedList();
    Flow.Subscription subscription;

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
    }

    @Override
    public void onNext(Event event) {
      signals.add(event.getLong("n"));
    }

    @Override
    public void onError(Throwable error) {
      signals.add(error.getClass());
    }

    @Override
    public void onComplete() {
      signals.add("complete");
    }

    List<Object> request(long count) {
      subscription.request(count);
      settle();
      return signals;
    }
  }

  @BeforeEach
  void openPort() {
    port = defcon.openPort("port", Label.PUBLIC);
  }

  private Manual subscribe(SubscriptionOptions options, Manual subscriber) {
    port.publisher(Filter.exists("n"), options).subscribe(subscriber);
    return subscriber;
  }

  private void feed(int events) {
    IntStream.range(0, events).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
    settle();
  }

  @Test
  void eachSubscriberGetsWhatItAsksForAndCompletesOnlyWhenItHasAll() {
    Manual slow = subscribe(OPTIONS, new Manual());
    Manual quick = subscribe(OPTIONS, new Manual());
    quick.request(Long.MAX_VALUE);
    quick.request(Long.MAX_VALUE);
    send(Label.secret(red), event -> event.addPart("n", 9));
    feed(3);
    assertThat(slow.request(2)).containsExactly(0L, 1L);
    assertThat(defcon.counters().backlog()).isEqualTo(1);
    defcon.close();
    assertThat(quick.signals).containsExactly(0L, 1L, 2L, "complete");
    assertThat(slow.request(1)).isEqualTo(quick.signals);
    assertThat(subscribe(OPTIONS, new Manual()).signals).containsExactly("complete");
  }

  @Test
  void aSubscriberThatFallsBehindFailsOrDropsAsItChose() {
    List<Manual> all =
        Stream.of(SubscriptionOptions.Overflow.values())
            .map(overflow -> subscribe(OPTIONS.mailbox(2, overflow), new Manual()))
            .toList();
    feed(3);
    assertThat(all.stream().map(one -> one.request(5)))
        .containsExactly(List.of(LimitExceededException.class), List.of(0L, 1L), List.of(1L, 2L));
    assertThat(heard.limits).containsOnly(Limit.MAILBOX);
  }

  @Test
  void askingFromWithinOnNextDoesNotRecurse() {
    Manual chained =
        subscribe(
            OPTIONS,
            new Manual() {
              @Override
              public void onNext(Event event) {
                subscription.request(1);
                super.onNext(event);
              }
            });
    feed(20_000);
    assertThat(chained.request(1)).isEqualTo(LongStream.range(0, 20_000).boxed().toList());
  }

  @Test
  void cancellingThrowingOrABadRequestEndsTheSignals() {
    Manual cancelled = subscribe(OPTIONS, new Manual());
    Manual wrong = subscribe(OPTIONS, new Manual());
    Manual thrower =
        subscribe(
            OPTIONS,
            new Manual() {
              @Override
              public void onNext(Event event) {
                event.addPart("readOnly", true);
              }
            });
    feed(2);
    cancelled.subscription.cancel();
    assertThat(cancelled.request(2)).isEmpty();
    assertThat(wrong.request(0)).containsExactly(IllegalArgumentException.class);
    assertThat(thrower.request(2)).isEmpty();
    assertThat(take(heard.exceptions)).singleElement().isInstanceOf(IllegalStateException.class);
    assertThat(port.explain(port.createEvent()).toString()).contains("no subscriptions");
  }
}
