package io.defcon.gateway.internal.json;

import io.defcon.gateway.internal.common.HttpProblem;
import java.util.List;
import java.util.Map;

/** An object in a request, with fixed keys. Any other is refused, so that none is ever ignored. */
public final class RequestObject {
  public final Map<?, ?> all;
  private final String what;

  public RequestObject(Object value, String what, String... keys) {
    this.what = what;
    if (!(value instanceof Map<?, ?> map)) {
      throw new HttpProblem(400, "Write " + what + " as an object, with " + list(keys) + ".");
    }
    this.all = map;
    for (Object key : map.keySet()) {
      if (!List.of(keys).contains(key)) {
        throw new HttpProblem(
            400,
            "There is no "
                + HttpProblem.quote(key.toString())
                + " in "
                + what
                + ". Use "
                + list(keys)
                + ".");
      }
    }
  }

  private static String list(String[] keys) {
    return "keys from " + String.join(", ", keys);
  }

  public boolean has(String key) {
    return all.containsKey(key);
  }

  public <T> T get(String key, Class<T> type, String kind) {
    Object value = all.get(key);
    if (!type.isInstance(value)) {
      throw new HttpProblem(
          400,
          "The '"
              + key
              + "' of "
              + what
              + (value == null ? " is missing" : " is of the wrong kind")
              + ". Give "
              + kind
              + ".");
    }
    return type.cast(value);
  }

  public String text(String key) {
    return get(key, String.class, "text");
  }

  public List<String> texts(String key) {
    List<?> items = get(key, List.class, "an array of text");
    if (!items.stream().allMatch(String.class::isInstance)) {
      throw new HttpProblem(
          400, "The '" + key + "' of " + what + " holds more than text. Give names.");
    }
    return items.stream().map(String.class::cast).toList();
  }
}
