package io.defcon.internal.childjvm;

import io.defcon.Event;
import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.flow.History;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.ReceivedEvent;
import io.defcon.internal.value.Components;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes that something keeps alive. What is reached by many paths counts once. It
 * stops at a given size, which bounds its time.
 */
public final class RetainedSize {
  private static final long OBJECT = 48;

  /** Anything smaller costs less to count again than to remember. */
  private static final long WORTH_REMEMBERING = 256;

  private final long enough;
  private @Nullable Set<Object> counted;
  private long sum;

  private RetainedSize(long enough) {
    this.enough = enough;
  }

  /** Of a value. A result over {@code enough} may fall short. */
  public static long of(Object value, long enough) {
    RetainedSize retained = new RetainedSize(enough);
    retained.add(value);
    return retained.sum;
  }

  /** Of a received event, hidden parts included: nothing that a unit sees may depend on this. */
  public static long behind(Event event, long enough) {
    History history = ((ReceivedEvent) event).state().event().history();
    RetainedSize retained = new RetainedSize(enough);
    retained.addParts(history.state(0).shared());
    if (history.latest() != history.state(0)) {
      retained.addParts(history.latest().shared());
    }
    return retained.sum;
  }

  private void addParts(LabelledPart[] parts) {
    for (int i = 0; i < parts.length && sum <= enough; i++) {
      add(parts[i].name());
      add(parts[i].data());
    }
  }

  private void add(@Nullable Object value) {
    if (counted != null && counted.contains(value)) {
      sum += Long.BYTES;
      return;
    }
    long before = sum;
    sum += OBJECT;
    if (value instanceof String text) {
      sum += text.length();
    } else if (value instanceof Long || value instanceof Double || value instanceof Tag) {
      return;
    } else if (value instanceof FreezableBytes bytes) {
      sum += bytes.length();
    } else if (value instanceof BigInteger whole) {
      sum += whole.bitLength() / Byte.SIZE;
    } else if (value instanceof BigDecimal decimal) {
      add(decimal.unscaledValue());
    } else if (value instanceof Label label) {
      sum += OBJECT * (label.secrecy().size() + label.integrity().size());
    } else if (value instanceof Collection<?> members) {
      addAll(members);
    } else if (value instanceof Map<?, ?> map) {
      addAll(map.keySet());
      addAll(map.values());
    } else if (value instanceof Record) {
      addAll(Components.contents(value));
    }
    if (sum - before > WORTH_REMEMBERING) {
      counted = counted == null ? Collections.newSetFromMap(new IdentityHashMap<>(4)) : counted;
      counted.add(value);
    }
  }

  private void addAll(Collection<?> members) {
    for (Iterator<?> each = members.iterator(); each.hasNext() && sum <= enough; ) {
      add(each.next());
    }
  }
}
