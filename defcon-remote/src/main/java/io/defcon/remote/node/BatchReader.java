package io.defcon.remote.node;

import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.border.Terms;
import io.defcon.remote.internal.bytes.In;
import io.defcon.remote.internal.crypto.Keys;
import io.defcon.remote.internal.wire.ValueCodec;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link BatchWriter} wrote, or what a hostile peer did. Whatever is malformed is an
 * {@link IllegalArgumentException}.
 */
final class BatchReader {
  private static final List<Boolean> FLAG = List.of(false, true);
  private static final int MAX_PART_NUMBER = 1 << 24;

  final List<Delegation> proofs;
  private final Common common;
  private final Peer sender;
  private final In in;
  private final List<Tag> tags;
  private final TagNumbers references;
  private final List<Label> labels;
  private final List<String> names;

  /** Reads the tables, which follow the expiry. {@code verified} checks a delegation's bytes. */
  BatchReader(Common common, Peer sender, In in, Function<byte[], Delegation> verified) {
    this.common = common;
    this.sender = sender;
    this.in = in;
    proofs = in.list(() -> verified.apply(in.block()));
    tags = in.list(() -> common.tags().tagOf(tagName()));
    references = new TagNumbers(common.shared(), tag -> 0, tags);
    labels = in.list(() -> Label.secret(tagArray()).plusIntegrity(tagArray()));
    names = in.list(this::name);
  }

  /** All the rest. */
  List<Item> items() {
    List<Item> items = new ArrayList<>();
    while (in.hasMore()) {
      items.add(
          switch (in.count()) {
            case Item.STATE -> state();
            case Item.TRUST -> new Item.Trust(Delegation.of(in.block()));
            case Item.REQUEST -> new Item.Request(in.fixed(), in.text(), in.text(), terms());
            case Item.ANSWER -> new Item.Answer(in.fixed(), in.text());
            default -> throw new IllegalArgumentException("an item is of no known kind");
          });
    }
    return items;
  }

  private Item state() {
    int start = in.position();
    long id = in.fixed();
    boolean home = in.among(FLAG);
    List<Item.ClaimedStep> steps = in.list(this::step);
    if (steps.isEmpty()
        || steps.size() > Crossing.MAX_STEPS
        || steps.stream().mapToInt(step -> step.added().size()).sum() > Crossing.MAX_PARTS) {
      throw new IllegalArgumentException("an event has no state, or too many states or parts");
    }
    return new Item.State(id, home, steps, in.position() - start);
  }

  private Item.ClaimedStep step() {
    return new Item.ClaimedStep(in.among(FLAG), in.list(in::count), in.list(this::part));
  }

  private Item.ClaimedPart part() {
    int number = in.count();
    if (number > MAX_PART_NUMBER) {
      throw new IllegalArgumentException("a part's number is too large");
    }
    return new Item.ClaimedPart(number, in.among(names), in.among(labels), privileges(), value());
  }

  private @Nullable Terms terms() {
    String className = in.text();
    Label input = in.among(labels);
    Label output = in.among(labels);
    List<Tag> declassified = List.of(tagArray());
    List<Map.Entry<Tag, Privilege>> grants = privileges();
    Map<String, Object> config = new HashMap<>();
    boolean whole = true;
    for (Map.Entry<String, @Nullable Object> setting : in.list(this::setting)) {
      Object value = setting.getValue();
      whole &= value != null && config.put(setting.getKey(), value) == null;
    }
    return whole ? new Terms(className, input, output, declassified, grants, config) : null;
  }

  private Map.Entry<String, @Nullable Object> setting() {
    return new AbstractMap.SimpleImmutableEntry<>(in.among(names), value());
  }

  private List<Map.Entry<Tag, Privilege>> privileges() {
    return in.list(() -> Map.entry(in.among(tags), in.among(Item.PRIVILEGES)));
  }

  /** Null for what an honest sender may have and this node lacks, such as a type or a time zone. */
  private @Nullable Object value() {
    ByteBuffer bytes = in.slice();
    try {
      return ValueCodec.read(bytes, references);
    } catch (IOException e) {
      return null;
    }
  }

  private String name() {
    if (value() instanceof String name) {
      return name;
    }
    throw new IllegalArgumentException("a part's name is not text");
  }

  private Tag[] tagArray() {
    return in.list(() -> in.among(tags)).toArray(new Tag[0]);
  }

  private TagName tagName() {
    NodeId creator =
        switch (in.count()) {
          case 0 -> sender.id;
          case 1 -> common.self();
          case 2 -> NodeId.of(in.raw(Keys.KEY_BYTES));
          default -> throw new IllegalArgumentException("a tag has no creator");
        };
    String name = in.text();
    return in.among(FLAG)
        ? new TagName(creator, TagName.Kind.MEMBER, name, new UUID(in.fixed(), in.fixed()))
        : TagName.of(creator, name);
  }
}
