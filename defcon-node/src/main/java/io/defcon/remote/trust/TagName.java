package io.defcon.remote.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;

/**
 * The name that a tag, or a class of tags, has on every node. It holds its creator's key, so
 * certificates for it can be checked without asking anyone. No unit ever sees one.
 *
 * @param creator the node that made it, which is always trusted with it
 * @param kind what it names
 * @param name the host's word for the tag or its class; empty for a member of no class
 * @param serial tells the members of a class apart, and is zero for the other kinds
 */
public record TagName(NodeId creator, Kind kind, String name, UUID serial)
    implements Comparable<TagName> {
  private static final Comparator<TagName> ORDER =
      Comparator.comparing(TagName::serial)
          .thenComparing(TagName::name)
          .thenComparing(TagName::kind)
          .thenComparing(tag -> tag.creator.toBytes(), Arrays::compare);
  private static final UUID NONE = new UUID(0, 0);
  private static final int MAX_BYTES = 255;

  /** What a name stands for. The order is part of the formats. */
  public enum Kind {
    /** One tag that a host has named. */
    NAMED,
    /** All the tags that a node's units create with one name. */
    CLASS,
    /** One tag that no host has named. */
    MEMBER
  }

  /** Throws {@link IllegalArgumentException} if the name is not fit to print, or is too long. */
  public TagName {
    requireNonNull(creator, "creator");
    if (kind != Kind.MEMBER && (name.isEmpty() || !serial.equals(NONE))) {
      throw new IllegalArgumentException("A tag or a class needs a name, and has no serial.");
    } else if (name.getBytes(UTF_8).length > MAX_BYTES || !isPrintable(name)) {
      throw new IllegalArgumentException(
          "A tag's name has at most 255 bytes, and no control character. Choose another.");
    }
  }

  /** The tag that a node's host has given this name. It is the same after a restart. */
  public static TagName of(NodeId creator, String name) {
    return new TagName(creator, Kind.NAMED, name, NONE);
  }

  /** The tags that a node's units create with this name, such as one for each order. */
  public static TagName classOf(NodeId creator, String name) {
    return new TagName(creator, Kind.CLASS, name, NONE);
  }

  /** Whether trust in this is trust in the other: they are equal, or this is the other's class. */
  public boolean covers(TagName other) {
    return equals(other)
        || (kind == Kind.CLASS
            && other.kind == Kind.MEMBER
            && name.equals(other.name)
            && creator.equals(other.creator));
  }

  /** An order that means nothing. It keeps a hash table quick when names are chosen to collide. */
  @Override
  public int compareTo(TagName other) {
    return ORDER.compare(this, other);
  }

  private static boolean isPrintable(String name) {
    for (int i = 0; i < name.length(); ) {
      int point = name.codePointAt(i);
      if (Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE) {
        return false;
      }
      i += Character.charCount(point);
    }
    return true;
  }

  @Override
  public String toString() {
    return switch (kind) {
          case NAMED -> "the tag '" + name + "'";
          case CLASS -> "the class '" + name + "'";
          case MEMBER -> "the tag " + serial + (name.isEmpty() ? "" : " in '" + name + "'");
        }
        + " of "
        + creator;
  }
}
