package io.defcon.process.internal.parent;

import io.defcon.Delivery;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.PullContext;
import io.defcon.Scheduled;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.FlatForms;
import io.defcon.internal.childjvm.StandInSupport;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a child's calls on a unit's context, through the public API and so under all its checks.
 */
final class ContextCalls {
  private final UnitProxy proxy;
  private final UnitContext context;
  private final ClassLoader jar;
  private final ParentReferences references;
  private final StandInSupport anchor;

  /** The child's numbers for a pull unit's subscriptions. */
  private final IdentityHashMap<Subscription, Long> pulled = new IdentityHashMap<>(2);

  ContextCalls(UnitProxy proxy, UnitContext context, ClassLoader jar) {
    this.proxy = proxy;
    this.context = context;
    this.jar = jar;
    this.references = proxy.references;
    this.anchor = proxy.anchor;
  }

  /** Gives the results. */
  List<@Nullable Object> make(UnitCall call, WireMessage in)
      throws WireException, InterruptedException {
    List<@Nullable Object> out = new ArrayList<>(0);
    switch (call) {
      case CONFIG -> out.add(context.config(in.take(String.class), Object.class));
      case CREATE_TAG -> {
        proxy.countTag();
        out.add(references.created(context.createTag(in.take(String.class)), in.weight()));
      }
      case CREATE_TAG_WITH_ID ->
          references.madeTag(
              in.take(Long.class),
              anchor.createTag(in.take(String.class), proxy.tagId(in.take(Integer.class))),
              in.weight());
      case INPUT_LABEL -> out.add(context.inputLabel());
      case OUTPUT_LABEL -> out.add(context.outputLabel());
      case HOLDS -> out.add(context.holds(in.take(Tag.class), in.take(Privilege.class)));
      case DROP_PRIVILEGE -> context.dropPrivilege(in.take(Tag.class), in.take(Privilege.class));
      case CHANGE_OUT -> out.add(change(context::changeOutLabel, in));
      case CHANGE_IN_OUT -> out.add(change(context::changeInOutLabel, in));
      case CHANGE_IN -> out.add(change(context::changeInLabel, in));
      case SUBSCRIBE, SUBSCRIBE_MANAGED -> subscribe(call, in);
      case SCHEDULE -> schedule(in.take(Long.class), in.take(Duration.class));
      case CANCEL -> cancel(in.take(Long.class));
      case INSTANTIATE -> context.instantiateUnit(FlatForms.spec(in, jar));
      case HAND_OVER -> context.handOver(in.take(Object.class));
      case HANDED_OVER -> out.add(context.handedOver(Object.class).orElse(null));
      case GATE ->
          out.add(context.call(in.take(String.class), in.take(Object.class), Object.class));
      case LOG -> context.log(in.take(String.class));
      case DENIED -> anchor.denied(in.take(String.class));
      case SEED -> out.add(anchor.nextSeed());
      case STOP -> context.stop();
      case GET_EVENT -> getEvent(in, out);
      default -> EventCalls.make(call, in, context, proxy, out);
    }
    return out;
  }

  void addClocks(List<@Nullable Object> out) {
    out.add(anchor.isSimulated() ? context.now() : null);
    out.add(anchor.nanoTime());
  }

  /** How many more tags a label may have than the output label has. */
  int labelRoom() {
    Label output = context.outputLabel();
    return anchor.limits().count(Limit.TAGS_PER_LABEL)
        - output.secrecy().size()
        - output.integrity().size();
  }

  private int change(BiConsumer<LabelChange, Tag> how, WireMessage in) throws WireException {
    how.accept(in.take(LabelChange.class), in.take(Tag.class));
    return labelRoom();
  }

  private void subscribe(UnitCall call, WireMessage in) throws WireException {
    long number = in.take(Long.class);
    Filter filter = FlatForms.filter(in);
    SubscriptionOptions options = FlatForms.options(in);
    Subscription subscription;
    if (call == UnitCall.SUBSCRIBE_MANAGED) {
      subscription = context.subscribeManaged(filter, options, FlatForms.spec(in, jar));
    } else if (in.take(Boolean.class)) {
      subscription =
          context.subscribe(
              filter, options, new UnitProxy.Handler(proxy, number, in.take(Boolean.class)));
    } else {
      subscription = pulling(in).subscribe(filter, options);
      pulled.put(subscription, number);
    }
    references.made(number, subscription, in.weight());
  }

  private void schedule(long number, Duration delay) throws WireException {
    Scheduled timer =
        context.schedule(
            delay,
            () -> {
              references.remove(number);
              proxy.fire(number);
            });
    references.made(number, timer, 0);
  }

  private void cancel(long number) {
    Object cancelled = references.remove(number);
    if (cancelled instanceof Subscription subscription) {
      pulled.remove(subscription);
      subscription.cancel();
    } else if (cancelled instanceof Scheduled timer) {
      timer.cancel();
    }
  }

  private void getEvent(WireMessage in, List<@Nullable Object> out)
      throws WireException, InterruptedException {
    references.settled();
    Delivery delivery = pulling(in).getEvent();
    addClocks(out);
    out.add(pulled.get(delivery.subscription()));
    EventViewWriter.write(delivery.event(), false, references, out);
  }

  private PullContext pulling(WireMessage in) throws WireException {
    if (context instanceof PullContext pull) {
      return pull;
    }
    throw in.unexpected();
  }
}
