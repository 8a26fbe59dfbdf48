package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.filter.Condition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The states of an event: as published (0), and one more for each release. Thread-safe. */
public final class History {
  private static final Revision[] NO_REVISIONS = {};

  private final Draft published;
  final LabelledPart[] publishedParts;

  /** One for each release, and then free places. Written under the lock, and read without it. */
  private volatile @Nullable Revision[] revisions = NO_REVISIONS;

  private int releases;

  /** What a release made, who made it, and how many parts it added. */
  private static final class Revision extends EventParts {
    private final Draft event;
    private final int number;
    private final LabelledPart[] parts;
    final Object author;
    final int added;

    Revision(Draft event, int number, LabelledPart[] parts, Object author, int added) {
      this.event = event;
      this.number = number;
      this.parts = parts;
      this.author = author;
      this.added = added;
    }

    @Override
    public Draft event() {
      return event;
    }

    @Override
    public int revision() {
      return number;
    }

    @Override
    public LabelledPart[] shared() {
      return parts;
    }
  }

  History(Draft published, LabelledPart[] publishedParts) {
    this.published = published;
    this.publishedParts = publishedParts;
  }

  /** One state. */
  public EventParts state(int revision) {
    return revision == 0 ? published : requireNonNull(revisions[revision - 1]);
  }

  /** The state after every release so far. */
  public synchronized EventParts latest() {
    return state(releases);
  }

  /**
   * Whether a receiver at this label gets this state: it matches, and no earlier one does. A change
   * that the receiver cannot see therefore never causes a delivery.
   */
  public static boolean firstMatches(EventParts state, Condition condition, Label viewer) {
    int revision = state.revision();
    if (revision > 0 && state.event().matches(condition, viewer)) {
      return false;
    } else if (!state.matches(condition, viewer)) {
      return false;
    }
    for (int earlier = revision - 1; earlier > 0; earlier--) {
      if (state.event().history().state(earlier).matches(condition, viewer)) {
        return false;
      }
    }
    return true;
  }

  /** The parts that a receiver has added in its releases. */
  List<LabelledPart> addedBy(Principal principal) {
    List<LabelledPart> added = new ArrayList<>(0);
    for (Revision revision : revisions) {
      if (revision != null && revision.author == principal.identity()) {
        int end = revision.parts.length;
        added.addAll(Arrays.asList(revision.parts).subList(end - revision.added, end));
      }
    }
    return added;
  }

  /** As for a release here, for one on another node, which the caller has checked. */
  public @Nullable EventParts mergeImported(List<LabelledPart> deleted, LabelledPart[] added) {
    return merge(this, deleted, added);
  }

  /** Applies one release to the latest state. Gives the new one, unless nothing was asked for. */
  synchronized @Nullable EventParts merge(
      Object author, List<LabelledPart> deleted, LabelledPart[] added) {
    if (deleted.isEmpty() && added.length == 0) {
      return null;
    }
    EventParts latest = state(releases);
    LabelledPart[] kept = deleted.isEmpty() ? latest.shared() : without(latest.shared(), deleted);
    LabelledPart[] parts = Arrays.copyOf(kept, kept.length + added.length);
    System.arraycopy(added, 0, parts, kept.length, added.length);
    Revision next = new Revision(published, releases + 1, parts, author, added.length);
    if (deleted.isEmpty()) {
      next.copyFrom(latest);
    }
    for (int i = next.size(); i < parts.length; i++) {
      next.append(parts[i]);
    }
    @Nullable Revision[] all =
        releases < revisions.length ? revisions : Arrays.copyOf(revisions, 2 * releases + 2);
    all[releases++] = next;
    revisions = all;
    return next;
  }

  /** By identity: an equal part that someone else added meanwhile is not the one deleted. */
  private static LabelledPart[] without(LabelledPart[] parts, List<LabelledPart> deleted) {
    Set<LabelledPart> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    gone.addAll(deleted);
    return Arrays.stream(parts).filter(part -> !gone.contains(part)).toArray(LabelledPart[]::new);
  }
}
