package io.defcon.formats.bytes;

import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.LimitExceededException;
import io.defcon.Tag;
import io.defcon.internal.childjvm.TransferAccess;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes frozen values, for {@link ValueDecoder} to read. For one thread. */
public final class ValueEncoder {
  private final ByteWriter out;
  private final long maxWeight;
  private final String other;

  // Of the message that is being written.
  private ValueReferences references = ValueReferences.NONE;
  private @Nullable Map<Object, Integer> earlier;
  private @Nullable UnsharedTypeFinder finder;
  private final List<Long> numbered = new ArrayList<>();
  private int start;
  private long values;

  /**
   * Appends to {@code out}.
   *
   * @param maxWeight the most that a message may weigh: its bytes, and a fixed amount for each
   *     value
   * @param other what sets that limit, as a failure is to name it
   */
  public ValueEncoder(ByteWriter out, long maxWeight, String other) {
    this.out = out;
    this.maxWeight = maxWeight;
    this.other = other;
  }

  /**
   * Appends the values of a message that began at that place, and gives its weight. If this throws,
   * the caller must take the message back.
   *
   * @throws LimitExceededException if it weighs too much
   */
  public long write(int messageStart, List<?> contents, ValueReferences of) {
    references = of;
    start = messageStart;
    values = 0;
    boolean whole = false;
    try {
      contents.forEach(this::value);
      whole = true;
      return weight();
    } finally {
      if (!whole) {
        numbered.forEach(of::unsent);
      }
      forget();
    }
  }

  /** Puts one value in place of all that was written. The result is good until the next call. */
  ByteBuffer alone(Object value, ValueReferences of) {
    out.reset();
    references = of;
    values = 0;
    try {
      if (value instanceof String text) {
        text(text); // Nothing can refer back to it.
      } else {
        value(value);
      }
      return out.view();
    } finally {
      forget();
    }
  }

  private void forget() {
    numbered.clear();
    earlier = null;
    finder = null;
    references = ValueReferences.NONE;
  }

  private void value(@Nullable Object value) {
    values++;
    if (value == null) {
      form(ValueForm.ABSENT);
    } else if (value instanceof Boolean truth) {
      form(truth ? ValueForm.TRUE : ValueForm.FALSE);
    } else if (value instanceof Long whole) {
      form(ValueForm.LONG).number(whole);
    } else if (value instanceof Integer whole) {
      form(ValueForm.INTEGER).number(whole);
    } else if (value instanceof Double real) {
      form(ValueForm.DOUBLE).room(Double.BYTES).fixed(Double.doubleToRawLongBits(real));
    } else if (value instanceof String text && text.length() < ValueForm.LONG_TEXT) {
      text(text);
    } else if (value instanceof Tag tag) {
      form(ValueForm.TAG).reference(tag);
      if (references.sharesIds()) {
        room(Long.BYTES).fixed(TransferAccess.shownId(tag));
      }
    } else if (value instanceof Enum<?> constant
        && KnownTypes.isKnown(constant.getDeclaringClass(), references)) {
      form(ValueForm.ENUM).value(constant.getDeclaringClass().getName());
      value(constant.name());
    } else if (CompoundScalar.numberOf(value) >= 0) {
      int number = CompoundScalar.numberOf(value);
      form(ValueForm.COMPOUND).number(number);
      CompoundScalar.ALL.get(number).partsOf(value).forEach(this::value);
    } else {
      once(value);
    }
  }

  /** What is reached by many paths is written once, or a small value could be endless. */
  private void once(Object value) {
    Map<Object, Integer> known = earlier == null ? new IdentityHashMap<>(4) : earlier;
    earlier = known;
    Integer place = known.get(value);
    if (place != null) {
      form(ValueForm.EARLIER).number(place);
    } else {
      large(value);
      known.put(value, known.size());
    }
  }

  private void large(Object value) {
    if (value instanceof String text) {
      text(text);
    } else if (value instanceof FreezableBytes bytes) {
      form(ValueForm.BYTES).room(bytes.length());
      bytes(bytes.toByteArray());
    } else if (value instanceof BigInteger whole) {
      form(ValueForm.BIG_INTEGER).room(whole.bitLength() / Byte.SIZE);
      bytes(whole.toByteArray());
    } else if (value instanceof Collection<?> members) {
      form(value instanceof Set ? ValueForm.SET : ValueForm.LIST).all(members);
    } else if (value instanceof Map<?, ?> map) {
      form(ValueForm.MAP).number(map.size());
      map.forEach(
          (key, entry) -> {
            value(key);
            value(entry);
          });
    } else if (value instanceof Label label) {
      form(ValueForm.LABEL).all(label.secrecy());
      all(label.integrity());
    } else if (value instanceof Record holder && isCopied(holder)) {
      form(ValueForm.RECORD).value(value.getClass().getName());
      KnownTypes.components(value.getClass())
          .forEach(each -> value(TransferAccess.component(holder, each.getName())));
    } else {
      form(ValueForm.UNSHARED).reference(value).value(value.getClass().getName());
    }
  }

  private boolean isCopied(Record value) {
    if (!references.hasOriginals()) {
      return KnownTypes.isKnown(value.getClass(), references);
    }
    finder = finder == null ? new UnsharedTypeFinder(references) : finder;
    return !finder.areIn(value);
  }

  private void all(Collection<?> members) {
    number(members.size());
    members.forEach(this::value);
  }

  /** Not UTF-8, which has no room for half a surrogate pair. */
  private void text(String text) {
    int length = text.length();
    int before = room(length).size();
    form(ValueForm.LATIN_1).number(length);
    if (!room(length).latin1(text)) {
      out.truncate(before);
      form(ValueForm.UTF_16).number(length);
      room(2L * length);
      for (int i = 0; i < length; i++) {
        out.octet(text.charAt(i) >> Byte.SIZE).octet(text.charAt(i));
      }
    }
  }

  private void bytes(byte[] bytes) {
    number(bytes.length);
    room(bytes.length).raw(bytes);
  }

  private ValueEncoder reference(Object value) {
    long number = references.numberOf(value);
    numbered.add(number);
    number(number);
    return this;
  }

  private ValueEncoder form(ValueForm form) {
    room(1).octet(form.code());
    return this;
  }

  private void number(long number) {
    room(ByteWriter.MAX_NUMBER_BYTES).number(number);
  }

  private long weight() {
    return out.size() - start + values * ValueForm.WEIGHT;
  }

  /** Throws if that many more bytes would weigh too much. */
  private ByteWriter room(long bytes) {
    if (weight() + bytes > maxWeight) {
      throw new LimitExceededException(
          "The value is too large to pass to or from "
              + other
              + ", whose limit is "
              + (maxWeight >> 20)
              + " MiB, with "
              + ValueForm.WEIGHT
              + " bytes counted for each element. Send it in pieces.");
    }
    return out;
  }
}
