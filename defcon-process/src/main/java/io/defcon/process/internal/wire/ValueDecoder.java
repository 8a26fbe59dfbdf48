package io.defcon.process.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one message, trusting nothing in it. All that it gives is frozen. */
final class ValueDecoder implements CompoundScalar.Source {
  /** The 64 levels of a value, and those of a scalar at the bottom. */
  private static final int MAX_DEPTH = 70;

  /** A value with shared structure is small to send, and can be endless to hash. */
  private static final long MAX_UNFOLDED = 1L << 40;

  private record Earlier(Object value, long unfolded) {}

  private final ByteBuffer in;
  private final MessageChannel.Bounds bounds;
  private final List<Earlier> earlier = new ArrayList<>(0);
  private final MessageChannel.Interest interest;
  private MessageKind kind = MessageKind.DONE;
  private ValueReferences references = ValueReferences.NONE;
  private long weight;
  private int depth;

  /** The values read so far, were each repeat spelt out, and how many of those were hashed. */
  private long unfolded;

  private long hashed;
  private long maxHashed;

  ValueDecoder(ByteBuffer in, MessageChannel.Bounds bounds, MessageChannel.Interest interest) {
    this.interest = interest;
    this.in = in;
    this.bounds = bounds;
    this.maxHashed = bounds.hashing();
    this.weight = in.remaining();
  }

  WireMessage message(MessageChannel.Addressee addressee) throws IOException {
    try {
      kind = MessageChannel.KINDS.get(in.get());
      long number = number();
      references = addressee.of(kind, number);
      List<@Nullable Object> values = new ArrayList<>();
      while (in.hasRemaining()) {
        values.add(value());
      }
      return new WireMessage(kind, number, weight, values);
    } catch (RuntimeException | ReflectiveOperationException e) {
      throw malformed(e);
    }
  }

  /** A message without its values. */
  WireMessage head() throws IOException {
    try {
      return new WireMessage(MessageChannel.KINDS.get(in.get()), number(), weight, List.of());
    } catch (RuntimeException e) {
      throw malformed(e);
    }
  }

  /** One value with no message round it, and nothing after it. */
  Object alone(ValueReferences of, long hashing) throws IOException {
    references = of;
    maxHashed = hashing;
    weight = in.remaining();
    depth = 0;
    unfolded = 0;
    hashed = 0;
    earlier.clear();
    try {
      Object value = take(Object.class);
      if (in.hasRemaining()) {
        throw new WireException("a value is too long");
      }
      return value;
    } catch (RuntimeException e) {
      throw malformed(e);
    }
  }

  private static WireException malformed(Exception why) {
    return new WireException("a message is malformed (" + why.getClass().getName() + ")");
  }

  @Override
  public <V> V take(Class<V> type) throws IOException {
    try {
      return type.cast(requireNonNull(value()));
    } catch (ReflectiveOperationException e) {
      throw malformed(e);
    }
  }

  private @Nullable Object value() throws IOException, ReflectiveOperationException {
    weight += ValueForm.WEIGHT;
    if (weight > bounds.weight() || ++depth > MAX_DEPTH) {
      throw new WireException("a message is too large or too deep");
    }
    long before = unfolded++;
    ValueForm form = ValueForm.ALL.get(in.get());
    Object value = read(form);
    depth--;
    boolean repeatable =
        switch (form) {
          case BYTES, BIG_INTEGER, LIST, SET, MAP, LABEL, RECORD, FOREIGN -> true;
          case LATIN_1, UTF_16 -> ((String) requireNonNull(value)).length() >= ValueForm.LONG_TEXT;
          default -> false;
        };
    if (repeatable) {
      earlier.add(new Earlier(requireNonNull(value), Math.min(MAX_UNFOLDED, unfolded - before)));
    }
    return value;
  }

  private @Nullable Object read(ValueForm form) throws IOException, ReflectiveOperationException {
    return switch (form) {
      case ABSENT -> null;
      case FALSE -> false;
      case TRUE -> true;
      case LONG -> number();
      case INTEGER -> Math.toIntExact(number());
      case DOUBLE -> in.getDouble();
      case LATIN_1 -> narrowText();
      case UTF_16 -> wideText();
      case BYTES -> frozen(new FreezableBytes(bytes()));
      case BIG_INTEGER -> new BigInteger(bytes());
      case COMPOUND -> CompoundScalar.ALL.get(Math.toIntExact(number())).maker().make(this);
      case LIST -> list();
      case SET -> set();
      case MAP -> map();
      case TAG -> references.tag(number(), references.sharesIds() ? in.getLong() : 0);
      case LABEL -> Label.secret(tags()).plusIntegrity(tags());
      case ENUM -> KnownTypes.constant(take(String.class), take(String.class), references);
      case RECORD -> record(KnownTypes.record(take(String.class), references));
      case FOREIGN -> references.foreign(number(), take(String.class));
      case EARLIER -> repeat(earlier.get(Math.toIntExact(number())));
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
    interest.check(kind);
    return key;
  }

  /** From its canonical constructor, so that the host's checks hold for it. */
  private Object record(Class<?> type) throws IOException, ReflectiveOperationException {
    List<Object> components = new ArrayList<>();
    for (int left = KnownTypes.components(type).size(); left > 0; left--) {
      components.add(take(Object.class));
    }
    return TransferAccess.freeze(TransferAccess.newRecord(type, components));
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
    String text = new String(in.array(), in.arrayOffset() + in.position(), length, ISO_8859_1);
    in.position(in.position() + length);
    unfolded += length / Long.BYTES;
    return text;
  }

  private String wideText() throws IOException {
    char[] text = new char[count(Character.BYTES)];
    for (int i = 0; i < text.length; i++) {
      text[i] = in.getChar();
    }
    unfolded += text.length / Long.BYTES;
    return new String(text);
  }

  private byte[] bytes() throws IOException {
    byte[] bytes = new byte[count(1)];
    in.get(bytes);
    unfolded += bytes.length / Long.BYTES;
    return bytes;
  }

  private int count(int leastBytesEach) throws IOException {
    long count = number();
    if (count < 0 || count > in.remaining() / leastBytesEach) {
      throw new WireException("a value is longer than its message");
    }
    return (int) count;
  }

  private long number() throws IOException {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      bits |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
    throw new WireException("a number is too long");
  }
}
