package io.defcon.internal.flow;

import io.defcon.Privilege;
import io.defcon.Tag;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The privileges of one unit. They keep no tag alive, and no tag keeps the unit alive. Written on
 * the unit's thread; its worker may read them.
 */
final class Privileges {
  static final byte ALL = 0b1111;

  /** For the tags whose own places were taken. */
  private @Nullable Map<Tag, Integer> others;

  private boolean ended;

  @SuppressWarnings("EnumOrdinal")
  static int bit(Privilege privilege) {
    return 1 << privilege.ordinal();
  }

  int over(Tag tag) {
    TagState state = TagState.of(tag);
    if (ended) {
      return 0;
    } else if (state.creator == this) {
      return state.creatorBits;
    }
    TagState.Holder holder = state.find(this);
    return holder != null ? holder.bits : state.isFull() ? elsewhere(tag) : 0;
  }

  void set(Tag tag, int bits) {
    TagState state = TagState.of(tag);
    TagState.Holder holder = state.find(this);
    if (state.creator == this) {
      state.creatorBits = (byte) bits;
    } else if (holder != null) {
      holder.bits = (byte) bits;
    } else if (!state.claim(this, (byte) bits)) {
      keepElsewhere(tag, bits);
    }
  }

  synchronized void end() {
    ended = true;
    others = null;
  }

  private synchronized int elsewhere(Tag tag) {
    return others == null ? 0 : others.getOrDefault(tag, 0);
  }

  private synchronized void keepElsewhere(Tag tag, int bits) {
    if (!ended) {
      others = others == null ? new WeakHashMap<>(4) : others;
      others.put(tag, bits);
    }
  }
}
