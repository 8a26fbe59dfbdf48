package io.defcon.process.internal.parent;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.UnitContext;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a child's calls on events, through the public API and so under all its checks. */
final class EventCalls {
  private EventCalls() {}

  static void make(
      UnitCall call,
      WireMessage in,
      UnitContext context,
      UnitProxy proxy,
      List<@Nullable Object> out)
      throws WireException {
    ParentReferences references = proxy.references;
    long number = in.take(Long.class);
    if (call == UnitCall.CREATE_EVENT) {
      references.made(number, context.createEvent(), 0);
      return;
    } else if (number == UnitCall.LENT && proxy.lent != null) {
      read(call, in, proxy.lent, out);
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
        add(call, event, in);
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
      default -> read(call, in, event, out);
    }
  }

  private static void read(UnitCall call, WireMessage in, Event event, List<@Nullable Object> out)
      throws WireException {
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

  private static void add(UnitCall call, Event event, WireMessage in) throws WireException {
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
