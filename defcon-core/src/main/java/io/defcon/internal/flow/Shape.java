package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.filter.PartPath;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The names of an event's parts, and where each keeps its value and label. Events that are built
 * the same way share one, so that an event holds only its values. Immutable to its users, and
 * thread-safe.
 *
 * <p>A shape names hidden parts too, and other units decide whether one is cached. So nothing that
 * a unit can observe may depend on which object it is.
 */
@SuppressWarnings("ReferenceEquality") // What is only equal takes the longer way to the same end.
sealed class Shape extends PlainNames permits WideShape {
  // A part's form is the kind of its value, plus the place of its label.
  static final int OBJECT = 0;
  static final int LONG = 1;
  static final int DOUBLE = 2;
  static final int KIND = 3;
  static final int FIRST_LABEL = 0;
  static final int SECOND_LABEL = 4;
  static final int OWN_LABEL = 8;

  /** The form of a step that adds no part, and says that one of that name carries privileges. */
  static final int CARRIES = 16;

  /** The form of a step that takes a part out of a {@link WideShape}. */
  static final int DELETES = 32;

  static final Shape EMPTY = new Shape();

  // The cache has a fixed size and holds only small shapes, which bounds it whatever units do.
  private static final int CACHE_BITS = 12;
  private static final int PROBES = 4;
  private static final int MAX_CACHED_PARTS = 32;
  static final int MAX_CACHED_NAME = 64;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  /** Each change is one store of an immutable object, so a race at worst makes a twin. */
  private static final @Nullable Shape[] CACHE = new Shape[(1 << CACHE_BITS) + PROBES];

  /** This shape before its last step, which has this name and form. */
  final @Nullable Shape parent;

  final String name;
  final int form;

  /** The slot of the last part's value, among those of its kind. */
  final int slot;

  /** Two of the cached shapes that follow this one, which are found with no hashing. */
  private @Nullable Shape likely;

  private @Nullable Shape nextLikely;

  /** The {@linkplain #markOf marks} of all the names. */
  final long marks;

  private final int hash;
  private final boolean cached;
  final int size;

  /** How many slots of each kind the parts take. A label of its own takes an object's. */
  final int objects;

  private final int numbers;
  final boolean hasOwnLabels;

  /**
   * The columns, by the hashes of their names. Most shapes are only passed through, and have none.
   * A {@link WideShape} never has.
   */
  private volatile @Nullable Column @Nullable [] table;

  private Column @Nullable [] columns;

  private Shape() {
    super(NONE);
    parent = null;
    name = "";
    form = 0;
    slot = -1;
    hash = ThreadLocalRandom.current().nextInt(); // So that nobody can aim at a place in the cache.
    cached = true;
    marks = 0;
    size = 0;
    objects = 0;
    numbers = 0;
    hasOwnLabels = false;
  }

  Shape(Shape parent, String name, int form, int hash, boolean cached) {
    super(cached ? parent.plainAfter(name, form) : NONE);
    int added = form >= CARRIES ? 0 : 1;
    boolean isObject = (form & KIND) == OBJECT;
    boolean ownLabel = (form & OWN_LABEL) != 0;
    this.parent = parent;
    this.form = form;
    this.hash = hash;
    this.marks = parent.marks | markOf(name);
    this.size = parent.size + (form == DELETES ? -1 : added);
    this.cached = cached;
    this.name = name;
    this.objects = parent.objects + (isObject ? added : 0) + (ownLabel ? 1 : 0);
    this.numbers = parent.numbers + (isObject ? 0 : 1);
    this.slot = parent.nextSlot(form);
    this.hasOwnLabels = parent.hasOwnLabels || ownLabel;
  }

  private int nextSlot(int partForm) {
    return (partForm & KIND) != OBJECT
        ? numbers
        : (partForm & OWN_LABEL) != 0 ? objects + 1 : objects;
  }

  private @Nullable String[] plainAfter(String partName, int partForm) {
    return lastPosition(partName) >= 0
        ? without(partName)
        : with(partName, partForm, nextSlot(partForm));
  }

  /**
   * This shape with one more step, if that is a usual one and its name is interned, as literals
   * are.
   */
  final @Nullable Shape likely(String partName, int partForm) {
    Shape next = likely;
    if (next != null && next.name == partName && next.form == partForm) {
      return next;
    }
    next = nextLikely;
    return next != null && next.name == partName && next.form == partForm ? next : null;
  }

  /** This shape with one more step. */
  final Shape plus(String partName, int partForm) {
    Shape usual = likely;
    if (usual != null && usual.form == partForm && usual.name.equals(partName)) {
      return usual;
    }
    usual = nextLikely;
    if (usual != null && usual.form == partForm && usual.name.equals(partName)) {
      return usual;
    }
    return lookUp(requireNonNull(partName, "name"), partForm);
  }

  private Shape lookUp(String partName, int partForm) {
    int next = (Integer.rotateLeft(hash, 15) + partName.hashCode() + partForm) * GOLDEN_RATIO;
    int first = next >>> (Integer.SIZE - CACHE_BITS);
    for (int place = first; place < first + PROBES && cached; place++) {
      Shape known = CACHE[place];
      if (known != null
          && known.parent == this
          && known.form == partForm
          && known.name.equals(partName)) {
        favour(known);
        return known;
      }
    }
    if (!cached || size >= MAX_CACHED_PARTS || partName.length() > MAX_CACHED_NAME) {
      return new WideShape(this, partName, partForm);
    }
    Shape made = new Shape(this, PartPath.interned(partName), partForm, next, true);
    made.enter(first);
    return made;
  }

  /** One that is in use takes another's place only now and then, since every thread reads these. */
  private void favour(Shape next) {
    int lot = ThreadLocalRandom.current().nextInt(1_024);
    if (likely == null || lot == 0) {
      likely = next;
    } else if (nextLikely == null || lot == 1) {
      nextLikely = next;
    }
  }

  private void enter(int first) {
    int place = first + ThreadLocalRandom.current().nextInt(PROBES);
    for (int free = first + PROBES - 1; free >= first; free--) {
      place = CACHE[free] == null ? free : place;
    }
    Shape evicted = CACHE[place];
    if (evicted != null && evicted.parent != null) {
      // Or the links would keep any number of shapes alive.
      evicted.parent.likely = null;
      evicted.parent.nextLikely = null;
    }
    CACHE[place] = this;
  }

  /** One bit that stands for a name, and for others. */
  static long markOf(String name) {
    return 1L << ((name.hashCode() * GOLDEN_RATIO) >>> 26);
  }

  /** The oldest part of this name. */
  final @Nullable Column find(String partName) {
    @Nullable Column[] all = table;
    return all != null
        ? Column.named(partName, all[partName.hashCode() & (all.length - 1)])
        : findWithoutTable(partName);
  }

  @Nullable Column findWithoutTable(String partName) {
    layOut();
    return find(partName);
  }

  /** The position of the newest part of this name, or -1. */
  final int lastPosition(String partName) {
    // A cached shape's names are interned, so if one is this very object then each that is equal
    // is.
    for (Shape last = this; last.parent != null && cached; last = last.parent) {
      if (last.name == partName && last.form != CARRIES) {
        return last.size - 1;
      }
    }
    return lastPositionByText(partName);
  }

  int lastPositionByText(String partName) {
    Shape last = this;
    while (last.parent != null && (last.form == CARRIES || !last.name.equals(partName))) {
      last = last.parent;
    }
    return last.size - 1;
  }

  /** The parts, in order. The caller must not write to the array. */
  final Column[] columns() {
    // Reading the table makes the columns visible to this thread.
    return table != null ? requireNonNull(columns) : columnsWithoutTable();
  }

  Column[] columnsWithoutTable() {
    layOut();
    return columns();
  }

  /** The part at a position. */
  Column column(int position) {
    return columns()[position];
  }

  /** Null unless its positions may have gaps. */
  WideShape.@Nullable Gaps gaps() {
    return null;
  }

  /** This shape, for another event to have too. */
  Shape share() {
    return this;
  }

  /** The column of the part that the last step added. */
  final Column lastColumn(int position, @Nullable Column next) {
    return new Column(name, form, position, slot, requireNonNull(parent).objects, next);
  }

  private synchronized void layOut() {
    if (table == null) {
      @Nullable Column[] all = new Column[Integer.highestOneBit(size | 1) * 8];
      Column[] inOrder = new Column[size];
      for (Shape last = this; last.parent != null; last = last.parent) {
        if (last.form != CARRIES) {
          int bucket = last.name.hashCode() & (all.length - 1);
          Column column = last.lastColumn(last.size - 1, all[bucket]);
          all[bucket] = column;
          inOrder[column.position] = column;
        }
      }
      columns = inOrder;
      table = all;
    }
  }
}
