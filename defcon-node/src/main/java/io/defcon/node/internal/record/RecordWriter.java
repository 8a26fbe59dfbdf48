package io.defcon.node.internal.record;

import io.defcon.Label;
import io.defcon.LimitExceededException;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.formats.bytes.ValueBlocks;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.internal.transfer.RawParts;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.history.CrossedEvent;
import io.defcon.node.internal.history.EventStep;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes the contents of the next record for one peer; docs/node-protocol.md has the format. */
public final class RecordWriter {
  private final NodeContext node;
  private final Peer peer;

  private final ValueBlocks.Writer codec = new ValueBlocks.Writer();
  private final RecordReferences references;
  private final RecordTable<Delegation> proofs =
      new RecordTable<>((one, out) -> out.block(one.toBytes()));
  private final RecordTable<Tag> tags = new RecordTable<>(this::spell);
  private final RecordTable<Label> labels = new RecordTable<>(this::spell);
  private final RecordTable<String> names = new RecordTable<>(this::value);
  private final List<RecordTable<?>> tables = List.of(proofs, tags, labels, names);
  private final ByteWriter items = new ByteWriter();

  /** Of the contents, with the item that is being added. */
  private int maxBytes = RecordPieces.MAX_BYTES;

  public RecordWriter(NodeContext node, Peer peer) {
    this.node = node;
    this.peer = peer;
    this.references = new RecordReferences(node.shared(), tags::numberOf, List.<Tag>of()::get);
  }

  public boolean isEmpty() {
    return items.size() == 0;
  }

  public int size() {
    return Long.BYTES + proofs.size() + tags.size() + labels.size() + names.size() + items.size();
  }

  /**
   * Adds an item. False, with nothing added, if the contents would be over that many bytes, or it
   * has a type that is not shared.
   */
  public boolean tryAdd(Consumer<RecordWriter> item, int room) {
    return attempt(item, room, true);
  }

  /** Whether a part would go into this batch, were it cut into pieces. */
  public boolean canCarry(Part part) {
    return attempt(any -> part(0, part), RecordPieces.MAX_BYTES, false);
  }

  private boolean attempt(Consumer<RecordWriter> item, int room, boolean keep) {
    maxBytes = room;
    int start = items.size();
    boolean fits = false;
    try {
      item.accept(this);
      fits = size() <= maxBytes;
      return fits;
    } catch (LimitExceededException | RecordReferences.NotSharedException e) {
      return false;
    } finally {
      if (fits && keep) {
        tables.forEach(RecordTable::commit);
      } else {
        tables.forEach(RecordTable::rollBack);
        items.truncate(start);
      }
    }
  }

  /** Writes the contents, and starts again. */
  public void finish(long expiry, ByteWriter out) {
    out.fixed(expiry);
    tables.forEach(table -> table.writeTo(out));
    out.raw(items.view());
    items.truncate(0);
  }

  public void state(CrossedEvent crossed, List<EventStep> past, EventStep news) {
    items
        .count(RecordItem.STATE)
        .fixed(crossed.id)
        .count(crossed.home ? 0 : 1)
        .count(past.size() + 1);
    past.forEach(this::step);
    step(news);
  }

  public void trust(Delegation delegation) {
    items.count(RecordItem.TRUST).block(delegation.toBytes());
  }

  public void request(long id, String name, String sha256, DeployTerms terms) {
    items.count(RecordItem.REQUEST).fixed(id).text(name).text(sha256).text(terms.className());
    items.count(labels.numberOf(terms.input())).count(labels.numberOf(terms.output()));
    tags(terms.declassified(), items);
    privileges(terms.grants());
    items.count(terms.config().size());
    terms.config().forEach((key, value) -> value(value, items.count(names.numberOf(key))));
    ImportRules.powers(terms).forEach(this::prove);
  }

  public void answer(long id, String refusal) {
    items.count(RecordItem.ANSWER).fixed(id).text(refusal);
  }

  /** A deletion needs no proof of its own: its part is in an earlier step, with its label. */
  private void step(EventStep step) {
    items.count(step.released() ? 1 : 0).count(step.deleted().size());
    step.deleted().forEach(items::count);
    items.count(step.added().size());
    for (int i = 0; i < step.numbers().length; i++) {
      part(step.numbers()[i], step.added().get(i));
    }
  }

  private void part(int number, Part part) {
    items.count(number).count(names.numberOf(part.name())).count(labels.numberOf(part.label()));
    privileges(RawParts.privileges(part));
    value(part.data(), items);
  }

  private void privileges(List<Map.Entry<Tag, Privilege>> privileges) {
    items.count(privileges.size());
    for (int i = 0; i < privileges.size(); i++) {
      Map.Entry<Tag, Privilege> one = privileges.get(i);
      items.count(tags.numberOf(one.getKey())).count(RecordItem.PRIVILEGES.indexOf(one.getValue()));
      prove(one.getKey());
    }
  }

  /** With its length, so that a value which the reader cannot make costs it no other. */
  private void value(Object value, ByteWriter out) {
    if (!codec.write(value, references, out, maxBytes - out.size())) {
      throw new LimitExceededException("The record is full.");
    }
  }

  private void spell(Label label, ByteWriter out) {
    tags(label.secrecy(), out);
    tags(label.integrity(), out);
    label.integrity().forEach(this::prove);
  }

  private void tags(Collection<Tag> some, ByteWriter out) {
    out.count(some.size());
    some.forEach(tag -> out.count(tags.numberOf(tag)));
  }

  private void spell(Tag tag, ByteWriter out) {
    TagName name = node.tags().nameOf(tag);
    NodeId creator = name.creator();
    if (creator.equals(node.self()) || creator.equals(peer.id)) {
      out.count(creator.equals(peer.id) ? 1 : 0);
    } else {
      out.count(2).raw(creator.toBytes());
    }
    boolean member = name.kind() == TagName.Kind.MEMBER;
    out.text(name.name()).count(member ? 1 : 0);
    if (member) {
      out.fixed(name.serial().getMostSignificantBits());
      out.fixed(name.serial().getLeastSignificantBits());
    }
  }

  private void prove(Tag tag) {
    TagName name = node.tags().nameOf(tag);
    Delegation proof =
        name.creator().equals(node.self())
            ? null
            : node.trust().proof(node.self(), name, node.clock().millis());
    if (proof != null) {
      int unused = proofs.numberOf(proof);
    }
  }
}
