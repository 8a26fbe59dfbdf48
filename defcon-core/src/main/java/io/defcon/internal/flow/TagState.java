package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Tag;
import io.defcon.internal.sandbox.SafeText;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A tag's name, and the privileges of its first few holders. Most tags never have more, and
 * privileges that live here die with the tag at no cost.
 */
public final class TagState {
  private static final int MAX_LATER_HOLDERS = 3;
  private static final AtomicReferenceFieldUpdater<TagState, Holder> LATEST =
      AtomicReferenceFieldUpdater.newUpdater(TagState.class, Holder.class, "latest");

  /** One unit's privileges over the tag. That unit alone writes the bits. */
  static final class Holder {
    final Privileges who;
    final @Nullable Holder earlier;
    final byte count;
    byte bits;

    Holder(Privileges who, @Nullable Holder earlier, byte bits) {
      this.who = who;
      this.earlier = earlier;
      this.count = (byte) (earlier == null ? 1 : earlier.count + 1);
      this.bits = bits;
    }
  }

  private final String name;
  final @Nullable Privileges creator;
  byte creatorBits = Privileges.ALL;

  /** The holders after the creator. A place is never given back. */
  private volatile @Nullable Holder latest;

  /** What a node knows the tag by. */
  public volatile @Nullable Object nodeName;

  TagState(String name, @Nullable Privileges creator) {
    this.name = name;
    this.creator = creator;
  }

  /** The state for a tag that the host creates. */
  public static TagState ofHost(String name) {
    return new TagState(SafeText.clip(requireNonNull(name, "name")), null);
  }

  /** The name that a tag was created with. For the host only. */
  public static String nameOf(Tag tag) {
    return of(tag).name;
  }

  /** Whether a unit created the tag. For the host only. */
  public static boolean isMadeByUnit(Tag tag) {
    return of(tag).creator != null;
  }

  /** A tag's state. */
  public static TagState of(Tag tag) {
    return (TagState) API.state(requireNonNull(tag, "tag"));
  }

  @Nullable Holder find(Privileges who) {
    Holder holder = latest;
    while (holder != null && holder.who != who) {
      holder = holder.earlier;
    }
    return holder;
  }

  boolean isFull() {
    return isLast(latest);
  }

  /** Gives a place to a holder that has none. False if none is left. */
  boolean claim(Privileges who, byte bits) {
    for (Holder last = latest; !isLast(last); last = latest) {
      if (LATEST.compareAndSet(this, last, new Holder(who, last, bits))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isLast(@Nullable Holder holder) {
    return holder != null && holder.count == MAX_LATER_HOLDERS;
  }
}
