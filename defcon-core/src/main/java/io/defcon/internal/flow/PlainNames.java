package io.defcon.internal.flow;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For each of the fields of {@link EventParts}, the name of the part in it if that part is plain:
 * it has the event's first label, carries no privilege, and is the only one of its name. Whoever
 * may see that label can read it with no other check. Each name is interned.
 *
 * <p>These are fields of a {@link Shape} itself, which saves each read a step.
 */
@SuppressWarnings("ReferenceEquality")
abstract class PlainNames {
  private static final int LONGS = EventParts.INLINE_OBJECTS;
  private static final int DOUBLES = LONGS + EventParts.INLINE_NUMBERS;

  static final @Nullable String[] NONE = new String[DOUBLES + EventParts.INLINE_NUMBERS];

  final @Nullable String object0;
  final @Nullable String object1;
  final @Nullable String object2;
  final @Nullable String object3;
  final @Nullable String object4;
  final @Nullable String object5;
  final @Nullable String long0;
  final @Nullable String long1;
  final @Nullable String long2;
  final @Nullable String long3;
  final @Nullable String double0;
  final @Nullable String double1;
  final @Nullable String double2;
  final @Nullable String double3;
  private final @Nullable String[] all;

  PlainNames(@Nullable String[] all) {
    this.all = all;
    object0 = all[0];
    object1 = all[1];
    object2 = all[2];
    object3 = all[3];
    object4 = all[4];
    object5 = all[5];
    long0 = all[LONGS];
    long1 = all[LONGS + 1];
    long2 = all[LONGS + 2];
    long3 = all[LONGS + 3];
    double0 = all[DOUBLES];
    double1 = all[DOUBLES + 1];
    double2 = all[DOUBLES + 2];
    double3 = all[DOUBLES + 3];
  }

  /** These, after a part with a new name has been added. */
  final @Nullable String[] with(String name, int form, int slot) {
    if (form > Shape.KIND
        || slot >= (form == Shape.OBJECT ? EventParts.INLINE_OBJECTS : EventParts.INLINE_NUMBERS)) {
      return all;
    }
    @Nullable String[] more = all.clone();
    more[slot + (form == Shape.OBJECT ? 0 : form == Shape.LONG ? LONGS : DOUBLES)] = name;
    return more;
  }

  /** These, after a name has come to stand for several parts or to carry a privilege. */
  final @Nullable String[] without(String name) {
    return Arrays.stream(all).map(own -> own == name ? null : own).toArray(String[]::new);
  }
}
