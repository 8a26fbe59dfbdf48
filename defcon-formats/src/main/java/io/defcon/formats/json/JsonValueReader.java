package io.defcon.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.defcon.formats.json.BadJsonException.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads strict JSON into maps, lists, text, truth values and exact numbers: {@code Long}, {@code
 * BigInteger} and {@code BigDecimal}. For one text, on one thread.
 */
public final class JsonValueReader implements AutoCloseable {
  private static final int MAX_DIGITS = 1_000;

  /** Arithmetic on 1e999999999 would cost a unit its life. */
  private static final int MAX_SCALE = 1_000;

  /** What becomes of {@code null}, which is no value. */
  public enum Nulls {
    REFUSED,
    /** An object's member is left out. An array's is refused. */
    LEFT_OUT,
    /** This constant stands for it. */
    KEPT
  }

  /** How one kind of input is read. Make each once. */
  public static final class Dialect {
    private final Nulls nulls;
    private final JsonFactory factory;

    /** A number's length counts the digits of its exponent too. */
    public Dialect(Nulls nulls, int maxKeyLength, int maxNumberLength) {
      this.nulls = nulls;
      this.factory =
          JsonFactory.builder()
              // A shared table of names would let one event's keys affect another's.
              .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNumberLength(maxNumberLength)
                      .maxNameLength(maxKeyLength)
                      .maxStringLength(Integer.MAX_VALUE)
                      .build())
              .build();
    }
  }

  private final JsonParser parser;
  private final Nulls nulls;
  private final int maxDepth;
  private long valuesLeft;

  /** The text fills its array from the start. {@code maxValues} counts members and items. */
  public JsonValueReader(Dialect dialect, CharBuffer text, int maxDepth, long maxValues) {
    this.nulls = dialect.nulls;
    this.maxDepth = maxDepth;
    this.valuesLeft = maxValues;
    try {
      this.parser = dialect.factory.createParser(text.array(), 0, text.limit());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Goes to the next value, or into the array that it is at. False at the end of that array or of
   * the text.
   */
  public boolean next() throws BadJsonException {
    try {
      return parser.nextToken() != null && !parser.hasToken(JsonToken.END_ARRAY);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Throws unless the text ends here. */
  public void checkEnd() throws BadJsonException {
    if (next()) {
      throw bad(Fault.MORE_FOLLOWS, "more follows the first value");
    }
  }

  public boolean isAtArray() {
    return parser.hasToken(JsonToken.START_ARRAY);
  }

  public boolean isAtObject() {
    return parser.hasToken(JsonToken.START_OBJECT);
  }

  /** Where the value that it is at begins, or the closing bracket of the one just read. */
  public int offset() {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  /** Reads the value that it is at. */
  public Object value() throws BadJsonException {
    try {
      return value(1);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private Object value(int depth) throws IOException, BadJsonException {
    if (depth > 1 && --valuesLeft < 0) {
      throw bad(Fault.TOO_MANY_VALUES, "there are too many values");
    } else if (depth > maxDepth && parser.currentToken().isStructStart()) {
      throw bad(Fault.TOO_DEEP, "it has over " + maxDepth + " levels");
    }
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
      default -> {
        if (nulls != Nulls.KEPT) {
          throw bad(Fault.NULL, "null is no value");
        }
        yield nulls;
      }
    };
  }

  private BigDecimal decimal() throws IOException, BadJsonException {
    try {
      BigDecimal number = parser.getDecimalValue();
      if (number.precision() > MAX_DIGITS) {
        throw bad(Fault.TOO_LONG, "a number has over " + MAX_DIGITS + " digits");
      } else if (Math.abs((long) number.scale()) <= MAX_SCALE) {
        return number;
      }
    } catch (NumberFormatException e) {
      // The exponent does not even fit an int.
    }
    throw bad(Fault.EXPONENT, "a number's exponent is beyond " + MAX_SCALE);
  }

  private Map<String, Object> object(int depth) throws IOException, BadJsonException {
    Map<String, Object> object = new LinkedHashMap<>();
    boolean hasNulls = false;
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      boolean leftOut = parser.nextToken() == JsonToken.VALUE_NULL && nulls == Nulls.LEFT_OUT;
      hasNulls |= leftOut;
      if (object.put(key, leftOut ? nulls : value(depth + 1)) != null) {
        throw bad(Fault.REPEATED_KEY, "Duplicate field '" + key + "'");
      }
    }
    if (hasNulls) {
      object.values().removeIf(nulls::equals);
    }
    return object;
  }

  private List<Object> array(int depth) throws IOException, BadJsonException {
    List<Object> array = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(value(depth + 1));
    }
    return array;
  }

  private BadJsonException bad(Fault fault, String message) {
    String pointer = parser.getParsingContext().pathAsPointer().toString();
    return new BadJsonException(fault, message, pointer, parser.currentTokenLocation());
  }

  /** Jackson's messages go on to name its own settings. */
  private static BadJsonException unreadable(IOException failure) {
    if (!(failure instanceof JsonProcessingException e)) {
      throw new UncheckedIOException(failure);
    }
    return new BadJsonException(
        e instanceof StreamConstraintsException ? Fault.TOO_LONG : Fault.SYNTAX,
        e.getOriginalMessage()
            .replaceFirst(
                "(?s)( \\(start marker| \\(for |, from `|: enable `| \\(not recognized as).*", ""),
        "",
        e.getLocation());
  }

  /** Lets the next reader have its buffers. */
  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
