package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.Tag;
import org.jspecify.annotations.Nullable;

/** The {@link Audience} of each secrecy tag that has one. */
final class Readers extends Table<Audience> {
  void add(Tag tag, Reader reader) {
    Audience audience = of(tag);
    (audience == null ? add(new Audience(tag)) : audience).add(reader);
  }

  void remove(Tag tag, Reader reader) {
    Audience audience = of(tag);
    if (audience != null) {
      audience.remove(reader);
      if (audience.size == 0) {
        remove(audience);
      }
    }
  }

  /** The smallest audience among the tags of a secret label, or null if one of them has none. */
  @Nullable Audience fewest(Label secret) {
    Audience fewest = null;
    for (Tag tag : secret.secrecy()) {
      Audience audience = of(tag);
      if (audience == null) {
        return null;
      } else if (fewest == null || audience.size < fewest.size) {
        fewest = audience;
      }
    }
    return fewest;
  }

  private @Nullable Audience of(Tag tag) {
    return get(tag, tag.hashCode());
  }
}
