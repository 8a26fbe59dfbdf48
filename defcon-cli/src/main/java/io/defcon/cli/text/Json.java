package io.defcon.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.defcon.formats.json.BadJsonException;
import io.defcon.formats.json.JsonValueReader;
import io.defcon.formats.json.JsonValueReader.Nulls;
import io.defcon.formats.json.JsonValueWriter;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.Map;

/** The JSON that the command reads, and its results and messages, which are safe on a terminal. */
public final class Json {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_KEY = 50_000;
  private static final int MAX_NUMBER = 1_000;
  private static final JsonValueReader.Dialect INPUT =
      new JsonValueReader.Dialect(Nulls.KEPT, MAX_KEY, MAX_NUMBER);
  private static final JsonValueWriter.Dialect OUTPUT =
      new JsonValueWriter.Dialect(
          Phrases::isControl, Integer.MAX_VALUE, key -> key, Json::writeNode);

  private Json() {}

  /** One value. {@link Nulls#KEPT} stands for each null, and for an empty text. */
  public static Object read(String text) throws BadJsonException {
    try (JsonValueReader json =
        new JsonValueReader(
            INPUT, CharBuffer.wrap(text.toCharArray()), MAX_DEPTH, Long.MAX_VALUE)) {
      Object value = json.next() ? json.value() : Nulls.KEPT;
      json.checkEnd();
      return value;
    }
  }

  /** A value or a {@link JsonNode}, as one line. */
  public static String write(Object document) {
    return new String(OUTPUT.write(document), UTF_8);
  }

  private static void writeNode(Object value, JsonValueWriter out) throws IOException {
    JsonNode node = (JsonNode) value;
    switch (node.getNodeType()) {
      case OBJECT -> {
        out.beginObject();
        for (Map.Entry<String, JsonNode> member : node.properties()) {
          out.key(member.getKey()).value(member.getValue());
        }
        out.endObject();
      }
      case ARRAY -> out.value(node.valueStream().toList());
      case STRING -> out.value(node.textValue());
      case NUMBER -> out.value(node.numberValue());
      case BOOLEAN, NULL -> out.raw(node.asText());
      default -> throw new IllegalArgumentException("A document holds " + node.getNodeType());
    }
  }
}
