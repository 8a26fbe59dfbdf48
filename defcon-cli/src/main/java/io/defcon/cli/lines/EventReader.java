package io.defcon.cli.lines;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.Event;
import io.defcon.LimitExceededException;
import io.defcon.Tag;
import io.defcon.cli.text.Json;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Makes an event of a JSON object, with a part for each key. */
public final class EventReader {
  static final String TAG = "$tag";
  static final String VERSIONS = "$versions";

  /** Arithmetic on 1e999999999 would cost a unit its life. */
  private static final int MAX_SCALE = 1_000;

  /**
   * Each suggestion goes through all the tags, so a stream of bad lines must not ask for one each.
   */
  private static final int MAX_SUGGESTIONS = 100;

  private final Map<String, Tag> tags;
  private final AtomicLong unknownTags = new AtomicLong();

  /** Lines can name these tags. */
  public EventReader(Map<String, Tag> tags) {
    this.tags = tags;
  }

  /** Adds the line's parts to an empty event, or throws a {@link Mistake}. */
  public Event read(String line, Place place, Event event) {
    try {
      JsonNode object = Json.MAPPER.readTree(line);
      if (!object.isObject()) {
        throw place.mistake(
            "the line is not a JSON object; write one event to a line, as {\"type\": \"tick\"}");
      }
      for (Map.Entry<String, JsonNode> part : object.properties()) {
        JsonNode versions =
            part.getValue().size() == 1 ? part.getValue().path(VERSIONS) : part.getValue().path(-1);
        for (JsonNode version : versions.isArray() ? versions : List.of(part.getValue())) {
          if (!version.isNull()) {
            event.addPart(key(part.getKey()), value(version));
          }
        }
      }
      return event;
    } catch (JsonProcessingException e) {
      int column = e.getLocation() == null ? 0 : e.getLocation().getColumnNr();
      String cause =
          e.getOriginalMessage()
              .replaceFirst(
                  "(?s)( \\(start marker| \\(for |, from `|: enable `| \\(bound as).*", "");
      throw new Place(place.file(), place.line(), column)
          .mistake(
              "the line is not JSON that can be read: "
                  + cause
                  + "; write one whole object to a line");
    } catch (IllegalArgumentException | LimitExceededException e) {
      throw place.mistake(String.valueOf(e.getMessage()));
    }
  }

  private Object value(JsonNode node) {
    if (node.isArray()) {
      return node.valueStream().map(this::value).toList();
    } else if (node.isObject()) {
      return node.size() == 1 && node.has(TAG) ? tag(node.path(TAG).asText()) : map(node);
    } else if (node.isIntegralNumber()) {
      return node.canConvertToLong() ? (Object) node.longValue() : node.bigIntegerValue();
    } else if (node.isNumber()) {
      if (Math.abs((long) node.decimalValue().scale()) > MAX_SCALE) {
        throw new IllegalArgumentException(
            "a number's exponent is beyond " + MAX_SCALE + "; send it as text");
      }
      return node.decimalValue();
    } else if (node.isNull()) {
      throw new IllegalArgumentException("an array holds null, which is no value; leave it out");
    }
    return node.isBoolean() ? (Object) node.booleanValue() : node.textValue();
  }

  private Map<String, Object> map(JsonNode object) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      if (!entry.getValue().isNull()
          && map.put(key(entry.getKey()), value(entry.getValue())) != null) {
        throw new IllegalArgumentException(
            "two keys both mean " + Words.quote(key(entry.getKey())) + "; keep one");
      }
    }
    return map;
  }

  private Tag tag(String name) {
    Tag tag = tags.get(name);
    if (tag == null) {
      String cure =
          unknownTags.incrementAndGet() <= MAX_SUGGESTIONS
              ? Words.suggest(name, tags.keySet())
              : "name one that is listed under 'tags'";
      throw new IllegalArgumentException("unknown tag " + Words.quote(name) + "; " + cure);
    }
    return tag;
  }

  private static String key(String written) {
    return written.startsWith("$$") ? written.substring(1) : written;
  }
}
