package io.defcon.internal.transfer;

import io.defcon.Tag;
import io.defcon.internal.flow.TagState;
import org.jspecify.annotations.Nullable;

/** What a node keeps with a tag. No unit can see any of it. */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class TagNotes {
  private TagNotes() {}

  /** Whether a unit created the tag, and not the host. */
  public static boolean isMadeByUnit(Tag tag) {
    return TagState.isMadeByUnit(tag);
  }

  /** What was given to {@link #note}. */
  public static @Nullable Object noted(Tag tag) {
    return TagState.of(tag).nodeName;
  }

  /** Keeps something for as long as the tag lives. */
  public static void note(Tag tag, Object name) {
    TagState.of(tag).nodeName = name;
  }
}
