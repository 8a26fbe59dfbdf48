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

  /** Those of every unit that has ended. No tag refers to it. */
  static final Privileges ENDED = new Privileges();

  /** For the tags whose own places were taken. */
  private @Nullable Map<Tag, Integer> others;

  private boolean ended;

  @SuppressWarnings("EnumOrdinal")
  static int bit(Privilege privilege) {
    return 1 << privilege.ordinal();
  }

  /** Static, since for most tags it need not read the holder's object. */
  static int held(Privileges who, Tag tag) {
    TagState state = TagState.of(tag);
    if (state.creator == who) {
      return state.creatorBits;
    }
    TagState.Holder holder = state.find(who);
    return holder != null ? holder.bits : state.isFull() ? who.elsewhere(tag) : 0;
  }

  static void set(Privileges who, Tag tag, int bits) {
    TagState state = TagState.of(tag);
    TagState.Holder holder = state.find(who);
    if (state.creator == who) {
      state.creatorBits = (byte) bits;
    } else if (holder != null) {
      holder.bits = (byte) bits;
    } else if (!state.claim(who, (byte) bits)) {
      who.keepElsewhere(tag, bits);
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
