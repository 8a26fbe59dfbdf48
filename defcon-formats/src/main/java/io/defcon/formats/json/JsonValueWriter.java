package io.defcon.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.defcon.FreezableBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as JSON in UTF-8, on one line. A method throws {@link IOException}, with a sentence
 * that says why, for what is too large. For one document, on one thread.
 */
public final class JsonValueWriter {
  /** Writes what JSON has no form for, such as a tag, a record or an enum constant. */
  public interface OtherValues {
    void write(Object value, JsonValueWriter out) throws IOException;
  }

  /** How one kind of output is written. Make each once. */
  public static final class Dialect {
    private final JsonFactory factory;
    private final int maxNumberBits;
    private final UnaryOperator<String> keys;
    private final OtherValues others;

    /**
     * Takes the characters to escape beyond JSON's own and DEL, or null for just JSON's; the size
     * of the largest number; and how the keys of a map are spelt.
     */
    public Dialect(
        @Nullable IntPredicate escaped,
        int maxNumberBits,
        UnaryOperator<String> keys,
        OtherValues others) {
      JsonFactoryBuilder json = new JsonFactoryBuilder();
      this.factory =
          escaped == null
              ? json.enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8).build()
              : json.characterEscapes(new Escapes(escaped)).build();
      this.maxNumberBits = maxNumberBits;
      this.keys = keys;
      this.others = others;
    }

    /** Writes a document that the program itself has made, and so of any size. */
    public byte[] write(Object document) {
      try {
        return new JsonValueWriter(this, Integer.MAX_VALUE).value(document).finish();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final Dialect dialect;
  private final BoundedBytes bytes;
  private final JsonGenerator out;

  public JsonValueWriter(Dialect dialect, int maxBytes) throws IOException {
    this.dialect = dialect;
    this.bytes = new BoundedBytes(maxBytes);
    this.out = dialect.factory.createGenerator(bytes);
  }

  /** Gives each member a line of its own instead, for a file that people read. */
  public JsonValueWriter indented() {
    out.useDefaultPrettyPrinter();
    return this;
  }

  public JsonValueWriter beginObject() throws IOException {
    out.writeStartObject();
    return this;
  }

  /** Spelt as it is given. */
  public JsonValueWriter key(String key) throws IOException {
    out.writeFieldName(key);
    return this;
  }

  public JsonValueWriter endObject() throws IOException {
    out.writeEndObject();
    return this;
  }

  /** A value that is JSON already. */
  public void raw(String json) throws IOException {
    out.writeRawValue(json);
  }

  /** Any value that a part can hold. Bytes are Base64, and a number that is not finite is text. */
  public JsonValueWriter value(Object value) throws IOException {
    if (value instanceof String text) {
      bytes.checkRoom(text.length());
      out.writeString(text);
    } else if (value instanceof Number number) {
      number(number);
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        value(item);
      }
      out.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      map(map);
    } else if (value instanceof FreezableBytes data) {
      bytes.checkRoom(data.length());
      out.writeBinary(data.toByteArray());
    } else {
      dialect.others.write(value, this);
    }
    return this;
  }

  public byte[] finish() throws IOException {
    out.close();
    return bytes.written.toByteArray();
  }

  /** Whether it is a map whose keys are all text. Any other map is written as a list of pairs. */
  public static boolean isObject(Object value) {
    return value instanceof Map<?, ?> map
        && map.keySet().stream().allMatch(String.class::isInstance);
  }

  private void number(Number number) throws IOException {
    if (number instanceof Long whole) {
      out.writeNumber(whole);
    } else if ((number instanceof Double || number instanceof Float)
        && !Double.isFinite(number.doubleValue())) {
      out.writeString(number.toString());
    } else {
      // Printing a huge number would take minutes before its length was known.
      Object digits = number instanceof BigDecimal decimal ? decimal.unscaledValue() : number;
      if (digits instanceof BigInteger big && big.bitLength() > dialect.maxNumberBits) {
        throw tooLarge(
            "It holds a number of some %,d digits or more.",
            1_000 * Math.round(dialect.maxNumberBits * Math.log10(2) / 1_000));
      }
      out.writeNumber(number.toString());
    }
  }

  private void map(Map<?, ?> map) throws IOException {
    if (!isObject(map)) {
      value(
          map.entrySet().stream()
              .map(pair -> List.<Object>of(pair.getKey(), pair.getValue()))
              .toList());
      return;
    }
    beginObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      key(dialect.keys.apply((String) entry.getKey())).value(entry.getValue());
    }
    endObject();
  }

  private static IOException tooLarge(String reason, long limit) {
    return new IOException(String.format(Locale.ROOT, reason, limit));
  }

  /** Collections that share their members can be endless to write out. */
  private static final class BoundedBytes extends OutputStream {
    final ByteArrayOutputStream written = new ByteArrayOutputStream(0);
    private final int maxBytes;

    BoundedBytes(int maxBytes) {
      this.maxBytes = maxBytes;
    }

    void checkRoom(int more) throws IOException {
      if (more > maxBytes - written.size()) {
        throw tooLarge("It is over %,d bytes as JSON.", maxBytes);
      }
    }

    @Override
    public void write(int one) throws IOException {
      checkRoom(1);
      written.write(one);
    }

    @Override
    public void write(byte[] more, int offset, int length) throws IOException {
      checkRoom(length);
      written.write(more, offset, length);
    }
  }

  @SuppressWarnings("serial") // Jackson's class is serializable, and nothing serializes it.
  private static final class Escapes extends CharacterEscapes {
    private final int[] ascii = standardAsciiEscapesForJSON();
    private final IntPredicate escaped;

    Escapes(IntPredicate escaped) {
      this.escaped = escaped;
      ascii[0x7f] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return ascii;
    }

    /** A lone surrogate has no UTF-8 form. */
    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return escaped.test(c) || Character.isSurrogate((char) c)
          ? new SerializedString("\\u" + HexFormat.of().toHexDigits((char) c))
          : null;
    }
  }
}
