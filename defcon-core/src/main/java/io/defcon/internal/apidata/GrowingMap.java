package io.defcon.internal.apidata;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** As {@link GrowingList}, for a spec's config. Thread-safe. */
public final class GrowingMap extends AbstractMap<String, Object> {
  private record Layers(Map<String, Object> base, List<Entry<String, Object>> later) {}

  /** Nothing is later once they have been merged. */
  private volatile Layers layers;

  private GrowingMap(Layers layers) {
    this.layers = layers;
  }

  /** A map that does not change, with one entry added or replaced. */
  public static Map<String, Object> of(Map<String, Object> map, String key, Object value) {
    Layers before = map instanceof GrowingMap growing ? growing.layers : null;
    // Merging now and then lets go of the values that have been replaced.
    if (before != null && before.later.size() < before.base.size()) {
      return new GrowingMap(
          new Layers(before.base, GrowingList.of(before.later, List.of(Map.entry(key, value)))));
    }
    Map<String, Object> copy = new HashMap<>(map);
    copy.put(key, value);
    return copy.size() < GrowingList.SMALL ? copy : new GrowingMap(new Layers(copy, List.of()));
  }

  private Map<String, Object> merged() {
    Layers known = layers;
    if (known.later.isEmpty()) {
      return known.base;
    }
    Map<String, Object> all = new HashMap<>(known.base);
    known.later.forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    layers = new Layers(all, List.of());
    return all;
  }

  @Override
  public @Nullable Object get(Object key) {
    return merged().get(key);
  }

  @Override
  public Set<Entry<String, Object>> entrySet() {
    return Collections.unmodifiableMap(merged()).entrySet();
  }
}
