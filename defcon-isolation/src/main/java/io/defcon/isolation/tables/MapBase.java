package io.defcon.isolation.tables;

import java.util.AbstractMap;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The copied maps' superclass. It has the fields that {@link AbstractMap} keeps to its package. */
public abstract class MapBase<K, V> extends AbstractMap<K, V> {
  protected @Nullable Set<K> keySet;
  protected @Nullable Collection<V> values;

  protected MapBase() {}

  @Override
  protected Object clone() throws CloneNotSupportedException {
    MapBase<?, ?> copy = (MapBase<?, ?>) super.clone();
    copy.keySet = null;
    copy.values = null;
    return copy;
  }
}
