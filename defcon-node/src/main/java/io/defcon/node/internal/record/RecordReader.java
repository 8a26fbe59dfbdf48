package io.defcon.node.internal.record;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ValueBlocks;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.history.CrossedEvent;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link RecordWriter} wrote, or what a hostile peer did. Whatever is malformed is an
 * {@link IllegalArgumentException}.
 */
public final class RecordReader {
  private static final List<Boolean> FLAG = List.of(false, true);

  /** About what a tag and its name take on the heap. */
  private static final int TAG_BYTES = 256;

  public final List<Delegation> proofs;
  private final NodeContext node;
  private final Peer sender;
  private final ByteReader in;
  private final List<Tag> tags;
  private final ValueBlocks.Reader values;
  private final List<Label> labels;
  private final List<String> names;
  private final Supplier<Map.Entry<Tag, Privilege>> privilege;

  // What the state that is being read keeps alive of the tables, for a few bytes of its own.
  private long borrowed;
  private @Nullable Label lastLabel;

  /** Reads the tables, which follow the expiry. {@code verified} checks a delegation's bytes. */
  public RecordReader(
      NodeContext node, Peer sender, ByteReader in, Function<byte[], Delegation> verified) {
    this.node = node;
    this.sender = sender;
    this.in = in;
    proofs = in.list(() -> verified.apply(in.block()));
    tags = in.list(() -> node.tags().tagOf(tagName()));
    values = new ValueBlocks.Reader(in, new RecordReferences(node.shared(), tag -> 0, this::tag));
    labels = in.list(() -> Label.secret(tagArray()).plusIntegrity(tagArray()));
    names = in.list(this::name);
    privilege = () -> Map.entry(tag(in.count()), in.among(RecordItem.PRIVILEGES));
  }

  /** All the rest. */
  public List<RecordItem> items() {
    List<RecordItem> items = new ArrayList<>();
    while (in.hasMore()) {
      items.add(
          switch (in.count()) {
            case RecordItem.STATE -> state();
            case RecordItem.TRUST -> new RecordItem.Trust(Delegation.of(in.block()));
            case RecordItem.REQUEST ->
                new RecordItem.Request(in.fixed(), in.text(), in.text(), terms());
            case RecordItem.ANSWER -> new RecordItem.Answer(in.fixed(), in.text());
            default -> throw new IllegalArgumentException("an item is of no known kind");
          });
    }
    return items;
  }

  private RecordItem state() {
    int start = in.position();
    borrowed = 0;
    lastLabel = null;
    long id = in.fixed();
    boolean home = in.among(FLAG);
    List<RecordItem.ClaimedStep> steps = in.list(this::step);
    int parts = 0;
    for (RecordItem.ClaimedStep step : steps) {
      parts += step.added().size();
    }
    if (steps.isEmpty()
        || steps.size() > CrossedEvent.MAX_STEPS
        || parts > CrossedEvent.MAX_PARTS) {
      throw new IllegalArgumentException("an event has no state, or too many states or parts");
    }
    return new RecordItem.State(id, home, steps, in.position() - start + borrowed);
  }

  private RecordItem.ClaimedStep step() {
    return new RecordItem.ClaimedStep(in.among(FLAG), in.list(in::count), in.list(this::part));
  }

  @SuppressWarnings("ReferenceEquality") // Only saves counting one label twice.
  private RecordItem.ClaimedPart part() {
    int number = in.count();
    String name = in.among(names);
    Label label = in.among(labels);
    borrowed += name.length();
    if (label != lastLabel) {
      lastLabel = label;
      borrowed += (long) TAG_BYTES * (label.secrecy().size() + label.integrity().size());
    }
    return new RecordItem.ClaimedPart(number, name, label, privileges(), value());
  }

  private Tag tag(int number) {
    if (number < 0 || number >= tags.size()) {
      throw new IllegalArgumentException("a tag is not in the record's table");
    }
    borrowed += TAG_BYTES;
    return tags.get(number);
  }

  private @Nullable DeployTerms terms() {
    String className = in.text();
    Label input = in.among(labels);
    Label output = in.among(labels);
    List<Tag> declassified = List.of(tagArray());
    List<Map.Entry<Tag, Privilege>> grants = privileges();
    Map<String, Object> config = new HashMap<>();
    boolean whole = true;
    long room = (long) node.transfer().limits().count(Limit.VALUE_MIB) << 20;
    for (Map.Entry<String, @Nullable Object> setting : in.list(this::setting)) {
      Object value = setting.getValue();
      whole &= value != null && config.put(setting.getKey(), value) == null;
      room -= whole ? TransferAccess.bytes(requireNonNull(value)) : 0;
      whole &= room >= 0;
    }
    return whole ? new DeployTerms(className, input, output, declassified, grants, config) : null;
  }

  private Map.Entry<String, @Nullable Object> setting() {
    return new AbstractMap.SimpleImmutableEntry<>(in.among(names), value());
  }

  private List<Map.Entry<Tag, Privilege>> privileges() {
    return in.list(privilege);
  }

  /** Null for what an honest sender may have and this node lacks, such as a type or a time zone. */
  private @Nullable Object value() {

    try {
      return values.read();
    } catch (IOException | LinkageError e) {
      return null;
    }
  }

  /** Interned, or {@code ==} would show a unit which events shared a record. */
  private String name() {
    if (value() instanceof String name) {
      return name.intern();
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
          case 1 -> node.self();
          case 2 -> NodeId.of(in.raw(NodeKeyPairs.KEY_BYTES));
          default -> throw new IllegalArgumentException("a tag has no creator");
        };
    String name = in.text();
    return in.among(FLAG)
        ? new TagName(creator, TagName.Kind.MEMBER, name, new UUID(in.fixed(), in.fixed()))
        : TagName.of(creator, name);
  }
}
