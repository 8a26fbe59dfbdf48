package io.defcon.process.internal.parent;

import io.defcon.Delivery;
import io.defcon.Event;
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
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a child's calls on a unit's context and events, through the public API and so under all its
 * checks.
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
      default -> callOnEvent(call, in, out);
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

  private void callOnEvent(UnitCall call, WireMessage in, List<@Nullable Object> out)
      throws WireException {
    long number = in.take(Long.class);
    if (call == UnitCall.CREATE_EVENT) {
      references.made(number, context.createEvent(), 0);
      return;
    } else if (number == UnitCall.LENT && proxy.lent != null) {
      readEvent(call, in, proxy.lent, out);
      return;
    }
    Event event = references.get(number, Event.class);
    switch (call) {
      case CLONE_EVENT -> {
        long copy = in.take(Long.class);
        references.made(copy, context.cloneEvent(event, in.take(Label.class)), in.weight());
        references.copied(number, copy);
      }
      case PUBLISH -> context.publish(event);
      case RELEASE -> context.release(event);
      case ADD_PART, ADD_SECRET_PART -> {
        addPart(call, event, in);
        references.grown(number, in.weight(), in.weight());
      }
      case ADD_VISIBLE_PARTS -> {
        long source = in.take(Long.class);
        Event from = references.get(source, Event.class);
        out.add(TransferAccess.visibleParts(from).size());
        event.addVisibleParts(from);
        references.copied(source, number);
      }
      case DEL_PART -> event.delPart(in.take(Label.class), in.take(String.class));
      case ATTACH_PRIVILEGES -> {
        String name = in.take(String.class);
        Tag tag = in.take(Tag.class);
        List<?> privileges = in.take(List.class);
        event.attachPrivilegeToPart(
            name, tag, privileges.stream().map(Privilege.class::cast).toArray(Privilege[]::new));
        references.grown(number, in.weight(), in.weight());
      }
      default -> readEvent(call, in, event, out);
    }
  }

  private static void readEvent(
      UnitCall call, WireMessage in, Event event, List<@Nullable Object> out) throws WireException {
    switch (call) {
      case READ_PART ->
          event
              .readPart(in.take(String.class))
              .forEach(part -> Collections.addAll(out, part.label(), part.data()));
      case PART_NAMES -> out.addAll(event.partNames());
      case HAS -> out.add(event.has(in.take(String.class)));
      case GET -> out.add(event.get(in.take(String.class), Object.class));
      case VISIBLE_PARTS ->
          TransferAccess.visibleParts(event)
              .forEach(part -> Collections.addAll(out, part.name(), part.data()));
      default -> throw in.unexpected();
    }
  }

  private static void addPart(UnitCall call, Event event, WireMessage in) throws WireException {
    String name = in.take(String.class);
    Object value = in.take(Object.class);
    if (call == UnitCall.ADD_SECRET_PART) {
      event.addSecretPart(name, value, in.takeAll(Tag.class).toArray(new Tag[0]));
    } else if (in.hasNext()) {
      event.addPart(in.take(Label.class), name, value);
    } else {
      event.addPart(name, value);
    }
  }
}
