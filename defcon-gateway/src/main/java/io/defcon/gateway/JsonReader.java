package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads strict JSON into maps, lists, text, truth values and exact numbers. It throws a {@link
 * Problem} at the first thing that is wrong or past a limit. For one body, on one thread.
 */
final class JsonReader {
  private static final int MAX_DIGITS = 1_000;
  private static final int MAX_NAME = 1_024;

  /** Arithmetic on 1e999999999 would cost a unit its life. */
  private static final int MAX_SCALE = 1_000;

  /** Enough for any request that is not an event, whatever the limit on events is. */
  private static final int REQUEST_NESTING = 8;

  private static final Object NULL = new Object();

  /** A shared table of names would let one event's keys affect another's. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(MAX_DIGITS + 20) // What is written out again gains an exponent.
                  .maxNameLength(MAX_NAME)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private final CharBuffer text;
  private final JsonParser parser;
  private final Caps caps;
  private final boolean isEvent;
  private int values;

  private interface Reading<T> {
    T from(JsonReader reader) throws IOException;
  }

  private JsonReader(CharBuffer text, JsonParser parser, Caps caps, boolean isEvent) {
    this.text = text;
    this.parser = parser;
    this.caps = caps;
    this.isEvent = isEvent;
  }

  /** One value, in which nothing is null: a policy must not widen because a variable was unset. */
  static Object request(ByteBuffer body, Caps caps) {
    return read(
        body,
        caps,
        false,
        reader -> {
          Object value = reader.value(1);
          reader.checkEnd();
          return value;
        });
  }

  /** An object or an array of them; or as {@code lines}, one object after another. */
  static List<Map<String, Object>> events(ByteBuffer body, boolean lines, Caps caps) {
    return read(body, caps, true, reader -> reader.batch(lines));
  }

  private static <T> T read(ByteBuffer body, Caps caps, boolean isEvent, Reading<T> reading) {
    CharBuffer text;
    try {
      text = UTF_8.newDecoder().decode(body);
    } catch (CharacterCodingException e) {
      throw new Problem(
          400, "The body is not UTF-8 at byte " + body.position() + ". Send it as UTF-8.");
    }
    if (text.hasRemaining() && text.get(0) == '\uFEFF') {
      text.put(0, ' ');
    }
    try (JsonParser parser = FACTORY.createParser(text.array(), 0, text.limit())) {
      if (parser.nextToken() == null) {
        throw new Problem(400, "The body is empty. Send JSON.");
      }
      return reading.from(new JsonReader(text, parser, caps, isEvent));
    } catch (StreamConstraintsException e) {
      throw tooLong();
    } catch (JsonProcessingException e) {
      throw malformed(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Problem tooLong() {
    return new Problem(
        413,
        "A key is over 1,024 characters, or a number over 1,000 digits. Send it as a text value.");
  }

  private static Problem malformed(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String cause =
        e.getOriginalMessage()
            .replaceFirst("(?s)( \\(start marker| \\(for |: enable `| \\(not recognized as).*", "");
    return new Problem(
        400,
        "The body is not JSON"
            + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
            + ": "
            + cause
            + ". Correct it there.");
  }

  private List<Map<String, Object>> batch(boolean lines) throws IOException {
    List<Map<String, Object>> events = new ArrayList<>(1);
    if (lines) {
      do {
        events.add(event(events.size()));
      } while (parser.nextToken() != null);
    } else if (parser.hasToken(JsonToken.START_ARRAY)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        events.add(event(events.size()));
      }
    } else {
      events.add(event(0));
    }
    checkEnd();
    return events;
  }

  private void checkEnd() throws IOException {
    if (parser.nextToken() != null) {
      throw new Problem(
          400,
          "More follows the first JSON value. "
              + (isEvent
                  ? "Send a batch as an array, or as application/x-ndjson."
                  : "Send one in each request."));
    }
  }

  private Map<String, Object> event(int index) throws IOException {
    caps.checkSize(
        GatewayLimit.BATCH_EVENTS, index + 1, "The batch has over %,d events.", "Split it.");
    try {
      if (!parser.hasToken(JsonToken.START_OBJECT)) {
        throw new Problem(400, "An event is not a JSON object. Write it as {\"id\": \"truck-7\"}.");
      }
      int start = (int) parser.currentTokenLocation().getCharOffset();
      Map<String, Object> event = object(1);
      int end = (int) parser.currentTokenLocation().getCharOffset() + 1;
      if (3L * (end - start) > caps.of(GatewayLimit.EVENT_BYTES)) {
        caps.checkSize(
            GatewayLimit.EVENT_BYTES,
            UTF_8.encode(text.slice(start, end - start)).remaining(),
            "An event is over %,d bytes.",
            "Split it.");
      }
      if (event.isEmpty()) {
        throw new Problem(400, "An event has no field that is not null. Give it one.");
      }
      return event;
    } catch (StreamConstraintsException e) {
      throw tooLong().with("index", index);
    } catch (JsonProcessingException e) {
      throw malformed(e).with("index", index);
    } catch (Problem problem) {
      throw problem.with("index", index);
    }
  }

  private Object value(int depth) throws IOException {
    caps.checkSize(
        GatewayLimit.BODY_VALUES, ++values, "The body has over %,d values.", "Split it.");
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(depth);
      case START_ARRAY -> array(depth);
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? decimal().toBigIntegerExact()
              : (Object) parser.getLongValue();
      case VALUE_NUMBER_FLOAT -> decimal();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> throw refused("is null, which is no value. Leave it out, or give it one.");
    };
  }

  private BigDecimal decimal() throws IOException {
    try {
      BigDecimal number = parser.getDecimalValue();
      if (number.precision() > MAX_DIGITS) {
        throw tooLong();
      } else if (Math.abs((long) number.scale()) <= MAX_SCALE) {
        return number;
      }
    } catch (NumberFormatException e) {
      // The exponent does not even fit an int.
    }
    throw refused("has an exponent beyond 1,000, or more decimal places. Send it as text.");
  }

  private Map<String, Object> object(int depth) throws IOException {
    checkDepth(depth);
    Map<String, Object> object = new LinkedHashMap<>();
    boolean hasNulls = false;
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      boolean leftOut = parser.nextToken() == JsonToken.VALUE_NULL && isEvent;
      hasNulls |= leftOut;
      if (object.put(key, leftOut ? NULL : value(depth + 1)) != null) {
        throw refused("is given twice. Keep one.");
      }
    }
    if (hasNulls) {
      object.values().removeIf(NULL::equals);
    }
    return object;
  }

  private List<Object> array(int depth) throws IOException {
    checkDepth(depth);
    List<Object> array = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(value(depth + 1));
    }
    return array;
  }

  private void checkDepth(int depth) {
    if (isEvent) {
      caps.checkSize(GatewayLimit.NESTING, depth, "An event has over %,d levels.", "Flatten it.");
    } else if (depth > REQUEST_NESTING) {
      throw new Problem(413, "The body is nested deeper than any request is. See /openapi.json.");
    }
  }

  private Problem refused(String why) {
    return new Problem(
        400,
        "The value at "
            + Problem.quote(parser.getParsingContext().pathAsPointer().toString())
            + " "
            + why);
  }
}
