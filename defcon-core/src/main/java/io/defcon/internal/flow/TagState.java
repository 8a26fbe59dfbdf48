package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.spi.Text;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A tag's name, and the privileges of its first two holders. Most tags never have a third, and
 * privileges that live here die with the tag at no cost.
 */
public final class TagState {
  private static final AtomicReferenceFieldUpdater<TagState, Object> SECOND =
      AtomicReferenceFieldUpdater.newUpdater(TagState.class, Object.class, "second");

  private final String name;

  /** A holder's {@link Privileges}. Each holder alone writes its own bits. */
  final @Nullable Object creator;

  volatile @Nullable Object second;
  byte creatorBits = Privileges.ALL;
  byte secondBits;

  TagState(String name, @Nullable Privileges creator) {
    this.name = Text.clip(requireNonNull(name, "name"));
    this.creator = creator;
  }

  /** The state for a tag that the host creates. */
  public static TagState ofHost(String name) {
    return new TagState(name, null);
  }

  /** The name that a tag was created with. For the host only. */
  public static String nameOf(Tag tag) {
    return of(tag).name;
  }

  static TagState of(Tag tag) {
    return (TagState) Internals.state(requireNonNull(tag, "tag"));
  }

  boolean claimSecond(Privileges holder) {
    return second == null && SECOND.compareAndSet(this, null, holder);
  }
}
