package io.defcon.demo.host.books;

import static java.util.Objects.requireNonNull;

import io.defcon.Part;
import io.defcon.host.Tap;
import org.jspecify.annotations.Nullable;

/** Reads what a tap shows. */
public final class TappedEvents {
  private TappedEvents() {}

  /** The first value of that name, or null. */
  public static @Nullable Object find(Tap.Observation event, String name) {
    for (Part part : event.parts()) {
      if (part.name().equals(name)) {
        return part.data();
      }
    }
    return null;
  }

  public static <T> T get(Tap.Observation event, String name, Class<T> type) {
    return type.cast(requireNonNull(find(event, name), name));
  }

  /** The deployment that the event came from. */
  public static String party(Tap.Observation event) {
    int slash = event.publisher().indexOf('/');
    return slash < 0 ? event.publisher() : event.publisher().substring(0, slash);
  }
}
