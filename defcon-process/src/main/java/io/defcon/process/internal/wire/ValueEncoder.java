package io.defcon.process.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.LimitExceededException;
import io.defcon.Tag;
import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes messages into a buffer, each whole or not at all. */
final class ValueEncoder {
  private static final int USUAL_BYTES = 16 << 10;

  private final long maxWeight;
  private ByteBuffer out = ByteBuffer.allocate(USUAL_BYTES);

  // Of the message that is being written.
  private ValueReferences references = ValueReferences.NONE;
  private @Nullable Map<Object, Integer> earlier;
  private @Nullable UnsharedTypeFinder strangers;
  private final List<Long> numbered = new ArrayList<>();
  private int start;
  private long values;

  ValueEncoder(long maxWeight) {
    this.maxWeight = maxWeight;
  }

  /** Takes frozen values. Throws {@link LimitExceededException} if they weigh too much. */
  long write(MessageKind kind, long number, List<?> contents, ValueReferences of) {
    references = of;
    start = out.position();
    values = 0;
    boolean whole = false;
    try {
      room(Integer.BYTES + 1).putInt(0).put((byte) MessageChannel.KINDS.indexOf(kind));
      number(number);
      contents.forEach(this::value);
      out.putInt(start, out.position() - start - Integer.BYTES);
      whole = true;
      return out.position() - start + values * ValueForm.WEIGHT;
    } finally {
      if (!whole) {
        out.position(start);
        numbered.forEach(of::unsent);
      }
      forget();
    }
  }

  /** One value with no message round it. The result is good until the next call. */
  ByteBuffer alone(Object value, ValueReferences of) {
    out = out.capacity() > USUAL_BYTES ? ByteBuffer.allocate(USUAL_BYTES) : out.clear();
    references = of;
    values = 0;
    try {
      if (value instanceof String text) {
        text(text); // Nothing can refer back to it.
      } else {
        value(value);
      }
      return out.flip();
    } finally {
      forget();
    }
  }

  private void forget() {
    numbered.clear();
    earlier = null;
    strangers = null;
    references = ValueReferences.NONE;
  }

  int waiting() {
    return out.position();
  }

  void flush(BytePipe pipe) throws IOException {
    pipe.write(out.flip());
    out = out.capacity() > USUAL_BYTES ? ByteBuffer.allocate(USUAL_BYTES) : out.clear();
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
      form(ValueForm.DOUBLE).room(Double.BYTES).putDouble(real);
    } else if (value instanceof String text && text.length() < ValueForm.LONG_TEXT) {
      text(text);
    } else if (value instanceof Tag tag) {
      form(ValueForm.TAG).reference(tag);
      if (references.sharesIds()) {
        room(Long.BYTES).putLong(TransferAccess.shownId(tag));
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
          .forEach(name -> value(TransferAccess.component(holder, name)));
    } else {
      form(ValueForm.FOREIGN).reference(value).value(value.getClass().getName());
    }
  }

  private boolean isCopied(Record value) {
    if (!references.hasOriginals()) {
      return KnownTypes.isKnown(value.getClass(), references);
    }
    strangers = strangers == null ? new UnsharedTypeFinder(references) : strangers;
    return !strangers.areIn(value);
  }

  private void all(Collection<?> members) {
    number(members.size());
    members.forEach(this::value);
  }

  /** Not UTF-8, which has no room for half a surrogate pair. */
  private void text(String text) {
    int length = text.length();
    room(length);
    int all = 0;
    for (int i = 0; i < length; i++) {
      all |= text.charAt(i);
    }
    if (all <= 0xFF) {
      form(ValueForm.LATIN_1).bytes(text.getBytes(ISO_8859_1));
      return;
    }
    form(ValueForm.UTF_16).number(length);
    room(2L * length);
    for (int i = 0; i < length; i++) {
      out.putChar(text.charAt(i));
    }
  }

  private void bytes(byte[] bytes) {
    number(bytes.length);
    room(bytes.length).put(bytes);
  }

  private ValueEncoder reference(Object value) {
    long number = references.numberOf(value);
    numbered.add(number);
    number(number);
    return this;
  }

  private ValueEncoder form(ValueForm form) {
    room(1).put(form.code());
    return this;
  }

  private void number(long number) {
    long bits = (number << 1) ^ (number >> 63);
    room(10);
    for (; bits >>> 7 != 0; bits >>>= 7) {
      out.put((byte) (bits | 0x80));
    }
    out.put((byte) bits);
  }

  private ByteBuffer room(long bytes) {
    if (out.position() - start + bytes + values * ValueForm.WEIGHT > maxWeight) {
      throw new LimitExceededException(
          "The value is too large to pass to or from this child JVM, whose limit is "
              + (maxWeight >> 20)
              + " MiB, with "
              + ValueForm.WEIGHT
              + " bytes counted for each element. Send it in pieces.");
    }
    if (out.remaining() < bytes) {
      out =
          ByteBuffer.allocate(
                  (int) (out.position() + Math.max(bytes + USUAL_BYTES, out.position())))
              .put(out.flip());
    }
    return out;
  }
}
