package io.defcon.node.internal.trust;

import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.internal.transfer.TagNotes;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which of this runtime's tags has which global name: one to one, for as long as the tag lives. A
 * name is random, and so is an imported tag's id, so neither shows the other. Thread-safe.
 */
public final class GlobalTagNames {
  /** The tag keeps its entry. It says whose it is, since the runtime may have had another node. */
  private static final class Entry extends WeakReference<Tag> {
    final TagName name;
    final ReferenceQueue<Tag> owner;

    Entry(Tag tag, TagName name, ReferenceQueue<Tag> owner) {
      super(tag, owner);
      this.name = name;
      this.owner = owner;
    }
  }

  private final Defcon defcon;
  private final NodeId self;
  private final Set<String> classes;
  private final int remembered;
  private final Map<TagName, Entry> entries = new HashMap<>();
  private final ReferenceQueue<Tag> gone = new ReferenceQueue<>();

  // A unit may hold privileges over a tag that only another node still refers to.
  @SuppressWarnings("UnusedVariable")
  private final List<Tag> named;

  private final Queue<Tag> latest = new ArrayDeque<>();

  /** Takes the tags that the host has named, and the classes that it has delegated. */
  public GlobalTagNames(
      Defcon defcon, NodeId self, Map<Tag, TagName> named, Set<String> classes, int remembered) {
    this.defcon = defcon;
    this.self = self;
    this.classes = Set.copyOf(classes);
    this.remembered = remembered;
    this.named = List.copyOf(named.keySet());
    named.forEach(this::enter);
  }

  public boolean hasClass(String name) {
    return classes.contains(name);
  }

  public TagName nameOf(Tag tag) {
    TagName name = known(tag);
    return name != null ? name : assignName(tag);
  }

  private @Nullable TagName known(Tag tag) {
    return TagNotes.noted(tag) instanceof Entry entry && entry.owner.equals(gone)
        ? entry.name
        : null;
  }

  /** What a unit called its tag can be a secret, so it is said only if it is a class's name. */
  private synchronized TagName assignName(Tag tag) {
    TagName name = known(tag);
    if (name == null) {
      String local = defcon.nameOf(tag);
      String ofClass = TagNotes.isMadeByUnit(tag) && classes.contains(local) ? local : "";
      name = new TagName(self, TagName.Kind.MEMBER, ofClass, UUID.randomUUID());
      enter(tag, name);
    }
    return name;
  }

  /** A name that is new here gets a new tag, over which nobody has a privilege. */
  public synchronized Tag tagOf(TagName name) {
    Entry entry = entries.get(name);
    Tag tag = entry == null ? null : entry.get();
    if (tag == null) {
      String creator = HexFormat.of().formatHex(name.creator().toBytes(), 0, 4);
      tag = defcon.createTag(name.name() + "@" + creator);
      enter(tag, name);
    }
    return tag;
  }

  private void enter(Tag tag, TagName name) {
    for (Reference<?> dead = gone.poll(); dead != null; dead = gone.poll()) {
      entries.remove(((Entry) dead).name, dead);
    }
    Entry entry = new Entry(tag, name, gone);
    entries.put(name, entry);
    TagNotes.note(tag, entry);
    latest.add(tag);
    if (latest.size() > remembered) {
      latest.remove();
    }
  }
}
