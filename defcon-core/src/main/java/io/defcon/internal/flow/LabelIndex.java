package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Labels, filed so that those which could flow to another are found without trying them all. */
final class LabelIndex {
  /** Up to this many, trying them all is cheaper. */
  static final int FEW = 16;

  /** Those that every search gives. */
  private final Collection<Label> unfiled;

  /** Each of the others is under one of its secrecy tags: the one that had the fewest. */
  private final Map<Tag, List<Label>> byTag;

  LabelIndex(Collection<Label> labels) {
    if (labels.size() <= FEW) {
      unfiled = labels;
      byTag = Map.of();
      return;
    }
    unfiled = new ArrayList<>();
    byTag = new HashMap<>();
    for (Label label : labels) {
      Tag rarest = rarest(label);
      (rarest == null ? unfiled : byTag.computeIfAbsent(rarest, tag -> new ArrayList<>(1)))
          .add(label);
    }
  }

  private @Nullable Tag rarest(Label label) {
    Tag rarest = null;
    for (Tag tag : label.secrecy()) {
      rarest = rarest == null || under(tag).size() < under(rarest).size() ? tag : rarest;
    }
    return rarest;
  }

  private List<Label> under(Tag tag) {
    return byTag.getOrDefault(tag, List.of());
  }

  /** All that can flow to this label, and perhaps others. */
  Collection<Label> near(Label label) {
    if (byTag.isEmpty()) {
      return unfiled;
    }
    List<Label> found = new ArrayList<>(unfiled);
    label.secrecy().forEach(tag -> found.addAll(under(tag)));
    return found;
  }

  /** Whether one of them can flow to this label. */
  boolean reaches(Label label) {
    for (Label other : near(label)) {
      if (other.canFlowTo(label)) {
        return true;
      }
    }
    return false;
  }
}
