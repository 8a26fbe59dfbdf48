package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.Truth;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An event: its parts as published (state 0), and one more state for each release. Thread-safe. */
public class History {
  private static final State[] NO_STATES = {};

  private final LabelledPart[] published;

  /** One for each release, and then free places. Written under the lock, and read without it. */
  private volatile @Nullable State[] states = NO_STATES;

  private int releases;

  /** What a release made, who made it, and how many parts it added. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record State(LabelledPart[] parts, Object author, int added) {}

  /** Takes an array that nobody writes again. */
  protected History(LabelledPart[] published) {
    this.published = published;
  }

  /** The parts of one state. The caller must not write to the array. */
  public final LabelledPart[] state(int revision) {
    return revision == 0 ? published : released(revision);
  }

  /** The parts after every release so far. */
  public final synchronized LabelledPart[] latest() {
    return state(releases);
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
  public static boolean matches(LabelledPart[] parts, Condition condition, Label viewer) {
    return showsAny(parts, viewer) && condition.test(parts, viewer) == Truth.TRUE;
  }

  static boolean showsAny(LabelledPart[] parts, Label viewer) {
    for (LabelledPart part : parts) {
      if (part.visibleAt(viewer)) {
        return true;
      }
    }
    return false;
  }

  final int partsAddedBy(Principal principal) {
    int added = 0;
    for (State state : states) {
      added += state != null && state.author == principal.identity() ? state.added : 0;
    }
    return added;
  }

  /** Applies one release to the latest state. Returns the new state's number, or 0 if none. */
  final int merge(Principal author, List<LabelledPart> deleted, LabelledPart[] added) {
    return append(author.identity(), deleted, added);
  }

  /** The same for a release on another node, which the caller has checked. */
  public final int mergeImported(List<LabelledPart> deleted, LabelledPart[] added) {
    return append(this, deleted, added);
  }

  private synchronized int append(Object author, List<LabelledPart> deleted, LabelledPart[] added) {
    if (deleted.isEmpty() && added.length == 0) {
      return 0;
    }
    LabelledPart[] kept = deleted.isEmpty() ? state(releases) : without(state(releases), deleted);
    LabelledPart[] next = Arrays.copyOf(kept, kept.length + added.length);
    System.arraycopy(added, 0, next, kept.length, added.length);
    @Nullable State[] all =
        releases < states.length ? states : Arrays.copyOf(states, 2 * releases + 2);
    all[releases] = new State(next, author, added.length);
    states = all;
    return ++releases;
  }

  /** By identity: an equal part that someone else added meanwhile is not the one deleted. */
  private static LabelledPart[] without(LabelledPart[] parts, List<LabelledPart> deleted) {
    Set<LabelledPart> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    gone.addAll(deleted);
    return Arrays.stream(parts).filter(part -> !gone.contains(part)).toArray(LabelledPart[]::new);
  }

  private LabelledPart[] released(int revision) {
    return requireNonNull(states[revision - 1]).parts;
  }
}
