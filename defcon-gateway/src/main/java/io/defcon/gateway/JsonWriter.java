package io.defcon.gateway;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.defcon.FreezableBytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes values as JSON on one line, up to a size. For one document, on one thread. */
final class JsonWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8).build();

  final JsonGenerator out;
  private final Bounded bytes;

  /** The start of an object, and an object that this class wrote, whose members follow. */
  record Raw(String start, String rest) {}

  /** A value is too large, or of a class that is closed to this module. */
  static final class Unwritable extends IOException {
    private static final long serialVersionUID = 1L;

    Unwritable(String reason) {
      super(reason);
    }
  }

  JsonWriter(int maxBytes) throws IOException {
    bytes = new Bounded(maxBytes);
    out = FACTORY.createGenerator(bytes);
  }

  /** For the gateway's own documents. */
  static byte[] write(Object value) {
    try {
      JsonWriter writer = new JsonWriter(Integer.MAX_VALUE);
      writer.value(value);
      return writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An object with these keys and values in turn. */
  static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  byte[] finish() throws IOException {
    out.close();
    return bytes.written.toByteArray();
  }

  /** Any value that a part can hold. What JSON has no form for is written as text. */
  void value(Object value) throws IOException {
    if (value instanceof String text) {
      text(text);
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
    } else if (value instanceof Raw raw) {
      out.writeRawValue(raw.start + raw.rest.substring(1));
    } else if (value instanceof Record holder) {
      map(components(holder));
    } else if (value instanceof FreezableBytes data) {
      bytes.checkRoom(data.length());
      out.writeBinary(data.toByteArray());
    } else {
      text(value instanceof Enum<?> constant ? constant.name() : value.toString());
    }
  }

  private void text(String text) throws IOException {
    bytes.checkRoom(text.length());
    out.writeString(text);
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
      if (digits instanceof BigInteger big && big.bitLength() > 1 << 16) {
        throw new Unwritable("It holds a number of some 20,000 digits or more.");
      }
      out.writeNumber(number.toString());
    }
  }

  /** One whose keys are not all text becomes a list of pairs. */
  private void map(Map<?, ?> map) throws IOException {
    if (!isObject(map)) {
      value(
          map.entrySet().stream()
              .map(pair -> List.<Object>of(pair.getKey(), pair.getValue()))
              .toList());
      return;
    }
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeFieldName((String) entry.getKey());
      value(entry.getValue());
    }
    out.writeEndObject();
  }

  static boolean isObject(Object value) {
    return value instanceof Map<?, ?> map
        && map.keySet().stream().allMatch(String.class::isInstance);
  }

  /** Its {@code toString} could not be stopped at the size. */
  private static Map<String, Object> components(Record holder) throws Unwritable {
    Map<String, Object> components = new LinkedHashMap<>();
    for (RecordComponent component : holder.getClass().getRecordComponents()) {
      try {
        component.getAccessor().trySetAccessible();
        components.put(component.getName(), component.getAccessor().invoke(holder));
      } catch (ReflectiveOperationException e) {
        throw new Unwritable(
            "It holds a record that the host has not opened to io.defcon.gateway.");
      }
    }
    return components;
  }

  /** Collections that share their members can be endless to write out. */
  private static final class Bounded extends OutputStream {
    final ByteArrayOutputStream written = new ByteArrayOutputStream(0);
    private final int maxBytes;

    Bounded(int maxBytes) {
      this.maxBytes = maxBytes;
    }

    void checkRoom(int more) throws Unwritable {
      if (more > maxBytes - written.size()) {
        throw new Unwritable(String.format(Locale.ROOT, "It is over %,d bytes as JSON.", maxBytes));
      }
    }

    @Override
    public void write(int one) throws Unwritable {
      checkRoom(1);
      written.write(one);
    }

    @Override
    public void write(byte[] more, int offset, int length) throws Unwritable {
      checkRoom(length);
      written.write(more, offset, length);
    }
  }
}
