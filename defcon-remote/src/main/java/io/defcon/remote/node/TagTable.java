package io.defcon.remote.node;

import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.internal.border.Parts;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which of this runtime's tags has which global name: one to one, for as long as the tag lives. A
 * name is random, and so is an imported tag's id, so neither shows the other. Thread-safe.
 */
final class TagTable {
  /** A unit may hold privileges over a tag that only another node still refers to. */
  private static final int KEPT_ALIVE = 1 << 16;

  /** Sorted and not hashed, since peers choose the names. */
  private static final Comparator<TagName> ORDER =
      Comparator.comparing(TagName::serial)
          .thenComparing(TagName::name)
          .thenComparing(TagName::kind)
          .thenComparing(
              TagName::creator,
              (a, b) -> a.equals(b) ? 0 : Arrays.compare(a.toBytes(), b.toBytes()));

  private static final class Entry extends WeakReference<Tag> {
    final TagName name;

    Entry(Tag tag, TagName name, ReferenceQueue<Tag> gone) {
      super(tag, gone);
      this.name = name;
    }
  }

  private final Defcon defcon;
  private final NodeId self;
  private final Set<String> classes;
  private final Map<Tag, TagName> named;
  private final Map<Tag, TagName> names = new WeakHashMap<>();
  private final Map<TagName, Entry> tags = new TreeMap<>(ORDER);
  private final ReferenceQueue<Tag> gone = new ReferenceQueue<>();
  private final @Nullable Tag[] latest = new Tag[KEPT_ALIVE];
  private int next;

  /** Takes the tags that the host has named, and the classes that it has delegated. */
  TagTable(Defcon defcon, NodeId self, Map<Tag, TagName> named, Set<String> classes) {
    this.defcon = defcon;
    this.self = self;
    this.classes = Set.copyOf(classes);
    this.named = Map.copyOf(named);
    named.forEach((tag, name) -> tags.put(name, new Entry(tag, name, gone)));
  }

  boolean hasClass(String name) {
    return classes.contains(name);
  }

  TagName nameOf(Tag tag) {
    TagName name = named.get(tag);
    return name != null ? name : nameOfOther(tag);
  }

  /** What a unit called its tag can be a secret, so it is said only if it is a class's name. */
  private synchronized TagName nameOfOther(Tag tag) {
    TagName name = names.get(tag);
    if (name == null) {
      String local = defcon.nameOf(tag);
      String ofClass = Parts.isMadeByUnit(tag) && classes.contains(local) ? local : "";
      name = new TagName(self, TagName.Kind.MEMBER, ofClass, UUID.randomUUID());
      enter(tag, name);
    }
    return name;
  }

  /** A name that is new here gets a new tag, over which nobody has a privilege. */
  synchronized Tag tagOf(TagName name) {
    Entry entry = tags.get(name);
    Tag tag = entry == null ? null : entry.get();
    if (tag == null) {
      tag = defcon.createTag(name.name() + "@" + name.creator().toString().substring(0, 8));
      enter(tag, name);
    }
    return tag;
  }

  private void enter(Tag tag, TagName name) {
    for (Reference<?> dead = gone.poll(); dead != null; dead = gone.poll()) {
      tags.remove(((Entry) dead).name, dead);
    }
    names.put(tag, name);
    tags.put(name, new Entry(tag, name, gone));
    latest[next] = tag;
    next = (next + 1) % KEPT_ALIVE;
  }
}
