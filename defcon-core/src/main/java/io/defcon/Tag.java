package io.defcon;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One concern of secrecy or integrity. A tag cannot be forged and equals only itself. Holding the
 * object gives no privilege, and shows nothing of its name, creator or age.
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class Tag {
  /** Writes {@link #readerLists} without a full fence. */
  static final VarHandle READER_LISTS;

  static {
    try {
      READER_LISTS = MethodHandles.lookup().findVarHandle(Tag.class, "readerLists", Object.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    PackageAccess unused = new PackageAccess(); // It installs itself.
  }

  /** The half of the id that {@link #toString}, {@link #hashCode} and set order are drawn from. */
  final long shown;

  /**
   * The half that is never shown, so that nobody can pick tags that unbalance a {@link TagTree}.
   */
  final long hidden;

  /** Tells apart the tags of two simulations that have one seed. */
  private final int runtime;

  /** The runtime's record of the tag's name and first holders. */
  final Object state;

  /** The runtime's lists of those who can read it. */
  volatile @Nullable Object readerLists;

  Tag(long shown, long hidden, int runtime, Object state) {
    this.shown = shown;
    this.hidden = hidden;
    this.runtime = runtime;
    this.state = state;
  }

  /** The order of tags in a set. */
  boolean isBefore(Tag other) {
    if (shown != other.shown) {
      return shown < other.shown;
    }
    return hidden != other.hidden ? hidden < other.hidden : runtime < other.runtime;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return (int) shown;
  }

  @Override
  public String toString() {
    return "tag:" + HexFormat.of().toHexDigits(shown);
  }
}
