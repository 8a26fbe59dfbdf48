package io.defcon;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of secrecy tags and a set of integrity tags. Immutable, and equal by value.
 *
 * <p>Data may gain secrecy and lose integrity as it flows, never the reverse.
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class Label {
  // Labels are neither interned nor cached across units: == would show what another had computed.

  /** No secrecy, and no endorsement. */
  public static final Label PUBLIC = new Label(null, null, 0);

  // Each is a set as TagTree makes them.
  final @Nullable Object secrecy;
  final @Nullable Object integrity;

  /** Both sets together, which each write checks against a limit. */
  final int size;

  private Label(@Nullable Object secrecy, @Nullable Object integrity, int size) {
    this.secrecy = secrecy;
    this.integrity = integrity;
    this.size = size;
  }

  /** Readable only with all of these tags. */
  public static Label secret(Tag... tags) {
    return PUBLIC.plusSecrecy(tags);
  }

  /** Vouched for with all of these tags. */
  public static Label endorsed(Tag... tags) {
    return PUBLIC.plusIntegrity(tags);
  }

  /** A label with both sets given. */
  public static Label of(Set<Tag> secrecy, Set<Tag> integrity) {
    return PUBLIC.with(tree(secrecy), tree(integrity));
  }

  /** This label with more secrecy tags. */
  public Label plusSecrecy(Tag... tags) {
    return with(plus(secrecy, tags), integrity);
  }

  /** This label with more integrity tags. */
  public Label plusIntegrity(Tag... tags) {
    return with(secrecy, plus(integrity, tags));
  }

  /** This label without these secrecy tags. */
  public Label minusSecrecy(Tag... tags) {
    return with(minus(secrecy, tags), integrity);
  }

  /** This label without these integrity tags. */
  public Label minusIntegrity(Tag... tags) {
    return with(secrecy, minus(integrity, tags));
  }

  /** The secrecy tags, read-only and in an order that means nothing. */
  public Set<Tag> secrecy() {
    return new TagSet(secrecy);
  }

  /** The integrity tags, read-only and in an order that means nothing. */
  public Set<Tag> integrity() {
    return new TagSet(integrity);
  }

  /** Whether {@code other} has all of this label's secrecy, and no integrity that this lacks. */
  public boolean canFlowTo(Label other) {
    return TagTree.subset(secrecy, other.secrecy) && TagTree.subset(other.integrity, integrity);
  }

  /** The least label that both can flow to: the secrecy of either, the integrity of both. */
  public Label join(Label other) {
    return other.canFlowTo(this) ? this : joinSets(other);
  }

  private Label joinSets(Label other) {
    return other.with(
        TagTree.union(other.secrecy, secrecy), TagTree.intersection(other.integrity, integrity));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Label label
        && size == label.size
        && hashCode() == label.hashCode()
        && canFlowTo(label)
        && label.canFlowTo(this);
  }

  @Override
  public int hashCode() {
    return 31 * TagTree.hash(secrecy) + TagTree.hash(integrity);
  }

  @Override
  public String toString() {
    return secrecy == null && integrity == null
        ? "PUBLIC"
        : "{secrecy=" + secrecy() + ", integrity=" + integrity() + "}";
  }

  private Label with(@Nullable Object newSecrecy, @Nullable Object newIntegrity) {
    if (newSecrecy == secrecy && newIntegrity == integrity) {
      return this;
    }
    int newSize = TagTree.size(newSecrecy) + TagTree.size(newIntegrity);
    return new Label(newSecrecy, newIntegrity, newSize);
  }

  private static @Nullable Object tree(Set<Tag> tags) {
    return tags instanceof TagSet set ? set.tree : plus(null, tags.toArray(new Tag[0]));
  }

  private static @Nullable Object plus(@Nullable Object set, Tag[] tags) {
    // Nearly every call has one tag or two, which without a loop need no array once compiled.
    if (tags.length == 1 || tags.length == 2) {
      Object one = TagTree.add(set, requireNonNull(tags[0], "tag"));
      return tags.length == 1 ? one : TagTree.add(one, requireNonNull(tags[1], "tag"));
    }
    return tags.length > TagTree.SMALL ? plusMany(set, setOf(tags)) : plusEach(set, tags);
  }

  private static @Nullable Object plusMany(@Nullable Object set, @Nullable Object more) {
    return TagTree.subset(more, set) ? set : TagTree.union(set, more);
  }

  private static @Nullable Object plusEach(@Nullable Object set, Tag[] tags) {
    Object result = set;
    for (Tag tag : tags) {
      result = TagTree.add(result, requireNonNull(tag, "tag"));
    }
    return result;
  }

  private static @Nullable Object minus(@Nullable Object set, Tag[] tags) {
    if (tags.length > TagTree.SMALL) {
      return TagTree.difference(set, setOf(tags));
    }
    Object result = set;
    for (Tag tag : tags) {
      result = TagTree.remove(result, requireNonNull(tag, "tag"));
    }
    return result;
  }

  private static @Nullable Object setOf(Tag[] tags) {
    Tag[] own = tags.clone();
    for (Tag tag : own) {
      requireNonNull(tag, "tag");
    }
    return TagTree.of(own);
  }
}
