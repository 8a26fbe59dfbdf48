package io.defcon.cli.lines;

import com.fasterxml.jackson.core.JsonGenerator;
import io.defcon.Event;
import io.defcon.FreezableBytes;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Tag;
import io.defcon.cli.text.Json;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes an event's parts as one JSON object, in the form that {@link EventReader} reads. */
public final class EventWriter {
  private final Map<Tag, String> names = new HashMap<>();

  /**
   * These tags are written by name. A name that a unit gave could hold a secret, so others are not.
   */
  public EventWriter(Map<String, Tag> tags) {
    tags.forEach((name, tag) -> names.put(tag, name));
  }

  /** The values of the parts that are visible. */
  public static Map<String, List<Part>> parts(Event event) {
    Map<String, List<Part>> parts = new LinkedHashMap<>();
    event.partNames().forEach(name -> parts.put(name, event.readPart(name)));
    return parts;
  }

  /**
   * The line, without its end. It throws {@link IllegalArgumentException} if that would be too
   * long.
   */
  public String write(Map<String, List<Part>> parts) {
    Bounded line = new Bounded();
    try (JsonGenerator json = Json.MAPPER.createGenerator(line)) {
      json.writeStartObject();
      for (Map.Entry<String, List<Part>> part : parts.entrySet()) {
        json.writeFieldName(key(part.getKey()));
        List<Object> versions = part.getValue().stream().map(Part::data).toList();
        if (versions.size() == 1) {
          value(json, versions.get(0));
        } else {
          wrapped(json, EventReader.VERSIONS, versions);
        }
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "an event is over 1 MiB as JSON, and is left out; have its unit split it", e);
    }
    return line.text.toString();
  }

  private void value(JsonGenerator json, Object value) throws IOException {
    if (value instanceof Collection<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        value(json, item);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      map(json, map);
    } else if (value instanceof Tag tag) {
      wrapped(json, EventReader.TAG, names.getOrDefault(tag, tag.toString()));
    } else if (value instanceof Label label) {
      map(json, new TreeMap<>(Map.of("secrecy", label.secrecy(), "integrity", label.integrity())));
    } else if (value instanceof FreezableBytes bytes) {
      json.writeBinary(bytes.toByteArray());
    } else if (value instanceof Number || value instanceof Boolean) {
      checkDigits(value);
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }

  /** Printing a huge number would take minutes before its length was known. */
  private static void checkDigits(Object number) throws IOException {
    Object whole = number instanceof BigDecimal decimal ? decimal.unscaledValue() : number;
    if (whole instanceof BigInteger big && big.bitLength() > 3L * LineReader.MAX_BYTES) {
      throw new IOException("too many digits");
    }
  }

  /** A map whose keys are not all text is written as a list of pairs. */
  private void map(JsonGenerator json, Map<?, ?> map) throws IOException {
    if (!map.keySet().stream().allMatch(String.class::isInstance)) {
      value(
          json,
          map.entrySet().stream()
              .map(entry -> List.<Object>of(entry.getKey(), entry.getValue()))
              .toList());
      return;
    }
    json.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      json.writeFieldName(key((String) entry.getKey()));
      value(json, entry.getValue());
    }
    json.writeEndObject();
  }

  private void wrapped(JsonGenerator json, String key, Object value) throws IOException {
    json.writeStartObject();
    json.writeFieldName(key);
    value(json, value);
    json.writeEndObject();
  }

  /** So that a unit's map cannot pose as a tag. */
  private static String key(String name) {
    return name.startsWith("$") ? "$" + name : name;
  }

  /** Collections that share their members can be endless to write out. */
  private static final class Bounded extends Writer {
    final StringBuilder text = new StringBuilder();

    @Override
    public void write(char[] chars, int offset, int length) throws IOException {
      if (text.length() + length > LineReader.MAX_BYTES) {
        throw new IOException("too long");
      }
      text.append(chars, offset, length);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
