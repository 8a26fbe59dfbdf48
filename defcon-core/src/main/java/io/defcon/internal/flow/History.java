package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.Truth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An event: its parts as published (state 0), and one more state for each release. Thread-safe. */
public class History {
  private final LabelledPart[] published;
  private volatile @Nullable Releases releases;

  private static final class Releases {
    final List<LabelledPart[]> states = new ArrayList<>(2);
    final IdentityHashMap<Object, Integer> partsAdded = new IdentityHashMap<>(2);
  }

  /** Takes an array that nobody writes again. */
  protected History(LabelledPart[] published) {
    this.published = published;
  }

  /** The parts of one state. The caller must not write to the array. */
  public final LabelledPart[] state(int revision) {
    return revision == 0 ? published : released(revision);
  }

  /**
   * Whether a receiver at this label gets this state: it matches, and no earlier one does. A change
   * that the receiver cannot see therefore never causes a delivery.
   */
  public final boolean firstMatchesAt(int revision, Condition condition, Label viewer) {
    if (revision > 0 && matches(published, condition, viewer)) {
      return false;
    }
    if (!matches(state(revision), condition, viewer)) {
      return false;
    }
    for (int earlier = revision - 1; earlier > 0; earlier--) {
      if (matches(released(earlier), condition, viewer)) {
        return false;
      }
    }
    return true;
  }

  /** An event with no visible part matches nothing, or {@code x IS NULL} would count secrets. */
  static boolean matches(LabelledPart[] parts, Condition condition, Label viewer) {
    for (LabelledPart part : parts) {
      if (part.visibleAt(viewer)) {
        return condition.test(parts, viewer) == Truth.TRUE;
      }
    }
    return false;
  }

  final synchronized int partsAddedBy(Principal principal) {
    Releases all = releases;
    return all == null ? 0 : all.partsAdded.getOrDefault(principal.identity(), 0);
  }

  /** Applies one release to the latest state. Returns the new state's number, or 0 if none. */
  final synchronized int merge(Principal author, List<LabelledPart> deleted, LabelledPart[] added) {
    if (deleted.isEmpty() && added.length == 0) {
      return 0;
    }
    Releases all = releases;
    if (all == null) {
      all = new Releases();
      releases = all;
    }
    List<LabelledPart> next = new ArrayList<>(Arrays.asList(state(all.states.size())));
    if (!deleted.isEmpty()) {
      // By identity: an equal part that someone else added meanwhile is not the one deleted.
      Set<LabelledPart> gone = Collections.newSetFromMap(new IdentityHashMap<>());
      gone.addAll(deleted);
      next.removeIf(gone::contains);
    }
    Collections.addAll(next, added);
    all.states.add(next.toArray(new LabelledPart[0]));
    all.partsAdded.merge(author.identity(), added.length, Integer::sum);
    return all.states.size();
  }

  private synchronized LabelledPart[] released(int revision) {
    return requireNonNull(releases).states.get(revision - 1);
  }
}
