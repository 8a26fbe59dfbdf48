package io.defcon.cli.lines;

import io.defcon.Event;
import io.defcon.LimitExceededException;
import io.defcon.Tag;
import io.defcon.cli.text.Json;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.formats.json.BadJsonException;
import io.defcon.formats.json.JsonValueReader.Nulls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes an event of a JSON object, with a part for each key. */
public final class EventReader {
  static final String TAG = "$tag";
  static final String VERSIONS = "$versions";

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

  /** Adds the line's parts to an empty event, or throws a {@code CommandException}. */
  public Event read(String line, Location location, Event event) {
    try {
      if (!(Json.read(line) instanceof Map<?, ?> object)) {
        throw location.error(
            "the line is not a JSON object; write one event to a line, as {\"type\": \"tick\"}");
      }
      object.forEach((name, written) -> addVersions(event, key(name), written));
      return event;
    } catch (BadJsonException e) {
      if (e.fault == BadJsonException.Fault.EXPONENT) {
        throw location.error(e.getMessage() + "; send it as text");
      }
      throw new Location(location.file(), location.line(), e.column)
          .error(
              "the line is not JSON that can be read: "
                  + e.getMessage()
                  + "; write one whole object to a line");
    } catch (IllegalArgumentException | LimitExceededException e) {
      throw location.error(String.valueOf(e.getMessage()));
    }
  }

  private void addVersions(Event event, String name, Object written) {
    for (Object version :
        only(VERSIONS, written) instanceof List<?> versions ? versions : List.of(written)) {
      if (version != Nulls.KEPT) {
        event.addPart(name, value(version));
      }
    }
  }

  /** The member of an object that has this key and no other. */
  private static @Nullable Object only(String key, Object written) {
    return written instanceof Map<?, ?> object && object.size() == 1 ? object.get(key) : null;
  }

  private Object value(Object written) {
    if (written instanceof List<?> array) {
      return array.stream().map(this::value).toList();
    } else if (written instanceof Map<?, ?> object) {
      Object name = only(TAG, object);
      return name == null ? map(object) : tag(name == Nulls.KEPT ? "null" : name.toString());
    } else if (written == Nulls.KEPT) {
      throw new IllegalArgumentException("an array holds null, which is no value; leave it out");
    }
    return written;
  }

  private Map<String, Object> map(Map<?, ?> object) {
    Map<String, Object> map = new LinkedHashMap<>();
    object.forEach(
        (key, member) -> {
          if (member != Nulls.KEPT && map.put(key(key), value(member)) != null) {
            throw new IllegalArgumentException(
                "two keys both mean " + Phrases.quote(key(key)) + "; keep one");
          }
        });
    return map;
  }

  private Tag tag(String name) {
    Tag tag = tags.get(name);
    if (tag == null) {
      String cure =
          unknownTags.incrementAndGet() <= MAX_SUGGESTIONS
              ? Phrases.suggest(name, tags.keySet())
              : "name one that is listed under 'tags'";
      throw new IllegalArgumentException("unknown tag " + Phrases.quote(name) + "; " + cure);
    }
    return tag;
  }

  private static String key(Object key) {
    String written = (String) key;
    return written.startsWith("$$") ? written.substring(1) : written;
  }
}
