package io.defcon.gateway.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.formats.json.BadJsonException;
import io.defcon.formats.json.JsonValueReader;
import io.defcon.formats.json.JsonValueReader.Dialect;
import io.defcon.formats.json.JsonValueReader.Nulls;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads a body as a request or as events. It throws a {@link HttpProblem} at the first thing that
 * is wrong or past a limit. For one body, on one thread.
 */
public final class BodyParser {
  private static final int MAX_KEY = 1_024;

  /** A number of 1,000 digits gains an exponent when it is written out again. */
  private static final int MAX_NUMBER = 1_020;

  /** Enough for any request that is not an event, whatever the limit on events is. */
  private static final int REQUEST_NESTING = 8;

  private static final Dialect EVENTS = new Dialect(Nulls.LEFT_OUT, MAX_KEY, MAX_NUMBER);
  private static final Dialect REQUESTS = new Dialect(Nulls.REFUSED, MAX_KEY, MAX_NUMBER);

  private final CharBuffer text;
  private final JsonValueReader json;
  private final LimitValues limits;
  private final boolean isEvent;

  private BodyParser(ByteBuffer body, LimitValues limits, boolean isEvent) {
    try {
      this.text = UTF_8.newDecoder().decode(body);
    } catch (CharacterCodingException e) {
      throw new HttpProblem(
          400, "The body is not UTF-8 at byte " + body.position() + ". Send it as UTF-8.");
    }
    if (text.hasRemaining() && text.get(0) == '\uFEFF') {
      text.put(0, ' ');
    }
    this.limits = limits;
    this.isEvent = isEvent;
    int values = limits.of(GatewayLimit.BODY_VALUES);
    this.json =
        isEvent
            ? new JsonValueReader(EVENTS, text, limits.of(GatewayLimit.NESTING), values)
            : new JsonValueReader(REQUESTS, text, REQUEST_NESTING, values - 1); // It is one itself.
  }

  /** One value, in which nothing is null: a policy must not widen because a variable was unset. */
  public static Object request(ByteBuffer body, LimitValues limits) {
    BodyParser reader = new BodyParser(body, limits, false);
    try (JsonValueReader json = reader.json) {
      reader.begin();
      Object value = json.value();
      json.checkEnd();
      return value;
    } catch (BadJsonException e) {
      throw reader.refusal(e);
    }
  }

  /** An object or an array of them; or as {@code lines}, one object after another. */
  public static List<Map<String, Object>> events(
      ByteBuffer body, boolean lines, LimitValues limits) {
    BodyParser reader = new BodyParser(body, limits, true);
    try (JsonValueReader json = reader.json) {
      reader.begin();
      List<Map<String, Object>> events = new ArrayList<>(1);
      boolean isArray = !lines && json.isAtArray();
      if (!isArray) {
        events.add(reader.event(0));
      }
      while ((isArray || lines) && json.next()) {
        events.add(reader.event(events.size()));
      }
      json.checkEnd();
      return events;
    } catch (BadJsonException e) {
      throw reader.refusal(e);
    }
  }

  private void begin() throws BadJsonException {
    if (!json.next()) {
      throw new HttpProblem(400, "The body is empty. Send JSON.");
    }
  }

  private Map<String, Object> event(int index) {
    limits.checkSize(
        GatewayLimit.BATCH_EVENTS, index + 1, "The batch has over %,d events.", "Split it.");
    try {
      if (!json.isAtObject()) {
        throw new HttpProblem(
            400, "An event is not a JSON object. Write it as {\"id\": \"truck-7\"}.");
      }
      int start = json.offset();
      @SuppressWarnings("unchecked") // The keys of an object are text.
      Map<String, Object> event = (Map<String, Object>) json.value();
      int length = json.offset() + 1 - start;
      if (3L * length > limits.of(GatewayLimit.EVENT_BYTES)) {
        limits.checkSize(
            GatewayLimit.EVENT_BYTES,
            UTF_8.encode(text.slice(start, length)).remaining(),
            "An event is over %,d bytes.",
            "Split it.");
      }
      if (event.isEmpty()) {
        throw new HttpProblem(400, "An event has no field that is not null. Give it one.");
      }
      return event;
    } catch (BadJsonException e) {
      throw refusal(e).with("index", index);
    } catch (HttpProblem problem) {
      throw problem.with("index", index);
    }
  }

  private HttpProblem refusal(BadJsonException e) {
    String place = e.line == 0 ? "" : " at line " + e.line + ", column " + e.column;
    String value = "The value at " + HttpProblem.quote(e.pointer);
    return switch (e.fault) {
      case SYNTAX ->
          new HttpProblem(
              400, "The body is not JSON" + place + ": " + e.getMessage() + ". Correct it there.");
      case MORE_FOLLOWS ->
          new HttpProblem(
              400,
              "More follows the first JSON value. "
                  + (isEvent
                      ? "Send a batch as an array, or as application/x-ndjson."
                      : "Send one in each request."));
      case TOO_LONG ->
          new HttpProblem(
              413,
              "A key is over 1,024 characters, or a number over 1,000 digits. Send it as a text value.");
      case TOO_DEEP ->
          isEvent
              ? limits.past(
                  413, GatewayLimit.NESTING, "An event has over %,d levels.", "Flatten it.")
              : new HttpProblem(
                  413, "The body is nested deeper than any request is. See /openapi.json.");
      case TOO_MANY_VALUES ->
          limits.past(413, GatewayLimit.BODY_VALUES, "The body has over %,d values.", "Split it.");
      case REPEATED_KEY -> new HttpProblem(400, value + " is given twice. Keep one.");
      case NULL ->
          new HttpProblem(
              400, value + " is null, which is no value. Leave it out, or give it one.");
      case EXPONENT ->
          new HttpProblem(
              400,
              value + " has an exponent beyond 1,000, or more decimal places. Send it as text.");
    };
  }
}
