package io.defcon.internal.site;

import io.defcon.Event;
import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.value.Components;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes that something keeps alive, in bounded time. */
public final class Bulk {
  private static final long OBJECT = 48;
  private static final int MAX_VISITS = 256;
  private static final long MOST = 1L << 40;

  private int visits;

  private Bulk() {}

  /** Of a value. A long collection is judged by its first members. */
  public static long of(Object value) {
    return new Bulk().measure(value);
  }

  /** Of a received event, hidden parts included: nothing that a unit sees may depend on this. */
  public static long behind(Event event) {
    long sum = 0;
    for (LabelledPart part : ((Handle) event).history().state(0)) {
      sum += OBJECT + of(part.data());
    }
    return sum;
  }

  private long measure(@Nullable Object value) {
    visits++;
    if (value instanceof String text) {
      return OBJECT + text.length();
    } else if (value instanceof Long || value instanceof Double || value instanceof Tag) {
      return OBJECT;
    } else if (value instanceof FreezableBytes bytes) {
      return OBJECT + bytes.length();
    } else if (value instanceof BigInteger whole) {
      return OBJECT + whole.bitLength() / Byte.SIZE;
    } else if (value instanceof BigDecimal decimal) {
      return measure(decimal.unscaledValue());
    } else if (value instanceof Label label) {
      return OBJECT * (1L + label.secrecy().size() + label.integrity().size());
    } else if (value instanceof Collection<?> members) {
      return sample(members);
    } else if (value instanceof Map<?, ?> map) {
      return sample(map.keySet()) + sample(map.values());
    }
    return value instanceof Record ? sample(Components.contents(value)) : OBJECT;
  }

  private long sample(Collection<?> members) {
    long sum = 0;
    int seen = 0;
    for (Iterator<?> each = members.iterator(); each.hasNext() && visits < MAX_VISITS; seen++) {
      sum += measure(each.next());
    }
    double mean = seen == 0 ? OBJECT : (double) sum / seen;
    return OBJECT + (long) Math.min(MOST, mean * members.size());
  }
}
