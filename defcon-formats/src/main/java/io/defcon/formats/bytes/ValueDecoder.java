package io.defcon.formats.bytes;

import static java.util.Objects.requireNonNull;

import io.defcon.Freezable;
import io.defcon.FreezableBytes;
import io.defcon.FreezableList;
import io.defcon.FreezableMap;
import io.defcon.FreezableSet;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the values of one message, trusting nothing in it. All that it gives is frozen. */
public final class ValueDecoder {
  /** The 64 levels of a value, and those of a scalar at the bottom. */
  private static final int MAX_DEPTH = 70;

  /** A value with shared structure is small to send, and can be endless to hash. */
  private static final long MAX_UNFOLDED = 1L << 40;

  private record Earlier(Object value, long unfolded) {}

  /** Asked before each key is hashed, since keys that collide take quadratic time. */
  public interface KeyCheck {
    /** Throws to give the message up. */
    void check() throws IOException;
  }

  private final ByteReader in;
  private final ValueReferences references;
  private final long maxWeight;
  private final KeyCheck keyCheck;
  private final List<Earlier> earlier = new ArrayList<>(0);
  private long weight;
  private int depth;

  /** The values read so far, were each repeat spelt out, and how many of those were hashed. */
  private long unfolded;

  private long hashed;
  private long maxHashed;

  /** Takes the most that a message may weigh: its bytes, and a fixed amount for each value. */
  public ValueDecoder(
      ByteReader in, ValueReferences references, long maxWeight, KeyCheck keyCheck) {
    this.in = in;
    this.references = references;
    this.maxWeight = maxWeight;
    this.keyCheck = keyCheck;
  }

  /**
   * All that are left of a message.
   *
   * @param bytes the length of the whole message
   * @param hashing how many values may be visited to hash its keys
   */
  public List<@Nullable Object> readAll(int bytes, long hashing) throws IOException {
    begin(bytes, hashing);
    try {
      List<@Nullable Object> values = new ArrayList<>();
      while (in.hasMore()) {
        values.add(value());
      }
      return values;
    } catch (RuntimeException e) {
      throw WireException.malformed(e);
    }
  }

  /** One value with nothing after it. */
  Object alone(long hashing) throws IOException {
    begin(in.remaining(), hashing);
    try {
      Object value = take(Object.class);
      in.end();
      return value;
    } catch (RuntimeException e) {
      throw WireException.malformed(e);
    }
  }

  /** Of the last message. */
  public long weight() {
    return weight;
  }

  private void begin(int bytes, long hashing) {
    maxHashed = hashing;
    weight = bytes;
    depth = 0;
    unfolded = 0;
    hashed = 0;
    earlier.clear();
  }

  <V> V take(Class<V> type) throws IOException {
    return type.cast(requireNonNull(value()));
  }

  int whole() throws IOException {
    return take(Integer.class);
  }

  private @Nullable Object value() throws IOException {
    weight += ValueForm.WEIGHT;
    if (weight > maxWeight || ++depth > MAX_DEPTH) {
      throw new WireException("a message is too large or too deep");
    }
    long before = unfolded++;
    ValueForm form = ValueForm.ALL.get(in.octet());
    Object value = read(form);
    depth--;
    boolean repeatable =
        switch (form) {
          case BYTES, BIG_INTEGER, LIST, SET, MAP, LABEL, RECORD, UNSHARED -> true;
          case LATIN_1, UTF_16 -> ((String) requireNonNull(value)).length() >= ValueForm.LONG_TEXT;
          default -> false;
        };
    if (repeatable) {
      earlier.add(new Earlier(requireNonNull(value), Math.min(MAX_UNFOLDED, unfolded - before)));
    }
    return value;
  }

  private @Nullable Object read(ValueForm form) throws IOException {
    return switch (form) {
      case ABSENT -> null;
      case FALSE -> false;
      case TRUE -> true;
      case LONG -> in.number();
      case INTEGER -> Math.toIntExact(in.number());
      case DOUBLE -> Double.longBitsToDouble(in.fixed());
      case LATIN_1 -> narrowText();
      case UTF_16 -> wideText();
      case BYTES -> frozen(new FreezableBytes(bytes()));
      case BIG_INTEGER -> new BigInteger(bytes());
      case COMPOUND -> CompoundScalar.ALL.get(Math.toIntExact(in.number())).maker().make(this);
      case LIST -> list();
      case SET -> set();
      case MAP -> map();
      case TAG -> references.tag(in.number(), references.sharesIds() ? in.fixed() : 0);
      case LABEL -> Label.secret(tags()).plusIntegrity(tags());
      case ENUM -> KnownTypes.constant(take(String.class), take(String.class), references);
      case RECORD -> record(KnownTypes.record(take(String.class), references));
      case UNSHARED -> references.unshared(in.number(), take(String.class));
      case EARLIER -> repeat(earlier.get(Math.toIntExact(in.number())));
    };
  }

  private Object repeat(Earlier known) {
    unfolded += known.unfolded;
    return known.value;
  }

  private Object list() throws IOException {
    FreezableList<Object> list = new FreezableList<>();
    for (int left = count(1); left > 0; left--) {
      list.add(take(Object.class));
    }
    return frozen(list);
  }

  private Object set() throws IOException {
    FreezableSet<Object> set = new FreezableSet<>();
    for (int left = count(1); left > 0; left--) {
      set.add(key());
    }
    return frozen(set);
  }

  private Object map() throws IOException {
    FreezableMap<Object, Object> map = new FreezableMap<>();
    for (int left = count(2); left > 0; left--) {
      map.put(key(), take(Object.class));
    }
    return frozen(map);
  }

  private Object key() throws IOException {
    long before = unfolded;
    Object key = take(Object.class);
    hashed = Math.min(MAX_UNFOLDED, hashed + unfolded - before);
    if (hashed > maxHashed) {
      throw new WireException("the keys in a message would take too long to hash");
    }
    keyCheck.check();
    return key;
  }

  /** From its canonical constructor, so that the host's checks hold for it. */
  private Object record(Class<?> type) throws IOException {
    List<Object> components = new ArrayList<>();
    for (int left = KnownTypes.components(type).size(); left > 0; left--) {
      components.add(take(Object.class));
    }
    try {
      return TransferAccess.freeze(TransferAccess.newRecord(type, components));
    } catch (ReflectiveOperationException e) {
      throw WireException.malformed(e);
    }
  }

  private Tag[] tags() throws IOException {
    List<Tag> tags = new ArrayList<>();
    for (int left = count(1); left > 0; left--) {
      tags.add(take(Tag.class));
    }
    return tags.toArray(new Tag[0]);
  }

  private static Freezable frozen(Freezable value) {
    value.freeze();
    return value;
  }

  private String narrowText() throws IOException {
    int length = count(1);
    unfolded += length / Long.BYTES;
    return in.latin1(length);
  }

  private String wideText() throws IOException {
    char[] text = new char[count(Character.BYTES)];
    for (int i = 0; i < text.length; i++) {
      text[i] = (char) ((in.octet() << Byte.SIZE) | in.octet());
    }
    unfolded += text.length / Long.BYTES;
    return new String(text);
  }

  private byte[] bytes() throws IOException {
    byte[] bytes = in.raw(count(1));
    unfolded += bytes.length / Long.BYTES;
    return bytes;
  }

  private int count(int leastBytesEach) throws IOException {
    long count = in.number();
    if (count < 0 || count > in.remaining() / leastBytesEach) {
      throw new WireException("a value is longer than its message");
    }
    return (int) count;
  }
}
