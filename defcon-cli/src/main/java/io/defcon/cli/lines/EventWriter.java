package io.defcon.cli.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Tag;
import io.defcon.cli.text.Phrases;
import io.defcon.formats.json.JsonValueWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes an event's parts as one JSON object, in the form that {@link EventReader} reads. */
public final class EventWriter {
  /** A line's limit is in characters, each of which takes up to three bytes. */
  private static final int MAX_BYTES = 3 * LineReader.MAX_BYTES;

  /** A number of this size nearly fills a line. */
  private static final int MAX_NUMBER_BITS = 3 * LineReader.MAX_BYTES;

  private static final String TOO_LONG =
      "an event is over 1 MiB as JSON, and is left out; have its unit split it";

  private final Map<Tag, String> names = new HashMap<>();
  private final JsonValueWriter.Dialect dialect =
      new JsonValueWriter.Dialect(
          Phrases::isControl, MAX_NUMBER_BITS, EventWriter::key, this::writeOther);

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
    try {
      JsonValueWriter json = new JsonValueWriter(dialect, MAX_BYTES).beginObject();
      for (Map.Entry<String, List<Part>> part : parts.entrySet()) {
        json.key(key(part.getKey()));
        List<Object> versions = part.getValue().stream().map(Part::data).toList();
        if (versions.size() == 1) {
          json.value(versions.get(0));
        } else {
          json.beginObject().key(EventReader.VERSIONS).value(versions).endObject();
        }
      }
      String line = new String(json.endObject().finish(), UTF_8);
      if (line.length() > LineReader.MAX_BYTES) {
        throw new IllegalArgumentException(TOO_LONG);
      }
      return line;
    } catch (IOException e) {
      throw new IllegalArgumentException(TOO_LONG, e);
    }
  }

  private void writeOther(Object value, JsonValueWriter json) throws IOException {
    if (value instanceof Tag tag) {
      String name = names.getOrDefault(tag, tag.toString());
      json.beginObject().key(EventReader.TAG).value(name).endObject();
    } else if (value instanceof Label label) {
      json.value(new TreeMap<>(Map.of("secrecy", label.secrecy(), "integrity", label.integrity())));
    } else {
      json.value(value.toString());
    }
  }

  /** So that a unit's map cannot pose as a tag. */
  private static String key(String name) {
    return name.startsWith("$") ? "$" + name : name;
  }
}
