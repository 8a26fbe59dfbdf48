package io.defcon.gateway;

import java.util.List;
import java.util.Map;

/** An object in a request, with fixed keys. Any other is refused, so that none is ever ignored. */
final class Members {
  final Map<?, ?> all;
  private final String what;

  Members(Object value, String what, String... keys) {
    this.what = what;
    if (!(value instanceof Map<?, ?> map)) {
      throw new Problem(400, "Write " + what + " as an object, with " + list(keys) + ".");
    }
    this.all = map;
    for (Object key : map.keySet()) {
      if (!List.of(keys).contains(key)) {
        throw new Problem(
            400,
            "There is no "
                + Problem.quote(key.toString())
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

  boolean has(String key) {
    return all.containsKey(key);
  }

  <T> T get(String key, Class<T> type, String kind) {
    Object value = all.get(key);
    if (!type.isInstance(value)) {
      throw new Problem(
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

  String text(String key) {
    return get(key, String.class, "text");
  }

  List<String> texts(String key) {
    List<?> items = get(key, List.class, "an array of text");
    if (!items.stream().allMatch(String.class::isInstance)) {
      throw new Problem(400, "The '" + key + "' of " + what + " holds more than text. Give names.");
    }
    return items.stream().map(String.class::cast).toList();
  }
}
