package io.defcon.gateway.internal.json;

import io.defcon.formats.json.JsonValueWriter;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;

/** The JSON that the gateway writes. A record is an object, and what has no other form is text. */
public final class GatewayJson {
  public static final JsonValueWriter.Dialect DIALECT =
      new JsonValueWriter.Dialect(null, 1 << 16, key -> key, GatewayJson::writeOther);

  /** A value that is JSON already. */
  public interface Raw {
    String json();
  }

  private GatewayJson() {}

  public static byte[] write(Object document) {
    return DIALECT.write(document);
  }

  /** An object with these keys and values in turn. */
  public static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  private static void writeOther(Object value, JsonValueWriter out) throws IOException {
    if (value instanceof Raw raw) {
      out.raw(raw.json());
    } else if (value instanceof Record holder) {
      out.value(components(holder)); // Its toString could not be stopped at a size.
    } else {
      out.value(value instanceof Enum<?> constant ? constant.name() : value.toString());
    }
  }

  private static Map<String, Object> components(Record holder) throws IOException {
    Map<String, Object> components = new LinkedHashMap<>();
    for (RecordComponent component : holder.getClass().getRecordComponents()) {
      try {
        component.getAccessor().trySetAccessible();
        components.put(component.getName(), component.getAccessor().invoke(holder));
      } catch (ReflectiveOperationException e) {
        throw new IOException(
            "It holds a record that the host has not opened to io.defcon.gateway.", e);
      }
    }
    return components;
  }
}
