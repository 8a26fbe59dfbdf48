package io.defcon.formats.bytes;

import io.defcon.internal.childjvm.TransferAccess;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the host's types that the other side does not have. It gets a token for each, which a
 * shared record's constructor would refuse, so such a record must be a token itself.
 */
final class UnsharedTypeFinder {
  private final ValueReferences references;
  private final IdentityHashMap<Object, Boolean> known = new IdentityHashMap<>(4);

  UnsharedTypeFinder(ValueReferences references) {
    this.references = references;
  }

  /** Whether it is one, or holds one anywhere but in a component of the type Object. */
  boolean areIn(@Nullable Object value) {
    if (value instanceof Enum<?> constant) {
      return !KnownTypes.isKnown(constant.getDeclaringClass(), references);
    } else if (!(value instanceof Record || value instanceof Collection || value instanceof Map)) {
      return false;
    }
    Boolean found = known.get(value);
    if (found == null) {
      found = search(value);
      known.put(value, found);
    }
    return found;
  }

  private boolean search(Object value) {
    if (value instanceof Record holder) {
      return !KnownTypes.isKnown(value.getClass(), references)
          || KnownTypes.components(value.getClass()).stream()
              .filter(component -> component.getType() != Object.class)
              .anyMatch(component -> areIn(TransferAccess.component(holder, component.getName())));
    } else if (value instanceof Map<?, ?> map) {
      return search(map.keySet()) || search(map.values());
    }
    return ((Collection<?>) value).stream().anyMatch(this::areIn);
  }
}
