package io.defcon.node.internal.record;

import io.defcon.Label;
import io.defcon.LimitExceededException;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.internal.transfer.RawParts;
import io.defcon.formats.bytes.Out;
import io.defcon.process.internal.wire.ValueCodec;
import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.history.Crossing;
import io.defcon.node.internal.history.Step;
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
public final class BatchWriter {
  private final Common common;
  private final Peer peer;

  private final ValueCodec.Writer codec = new ValueCodec.Writer();
  private final TagNumbers references;
  private final Table<Delegation> proofs = new Table<>((one, out) -> out.block(one.toBytes()));
  private final Table<Tag> tags = new Table<>(this::spell);
  private final Table<Label> labels = new Table<>(this::spell);
  private final Table<String> names = new Table<>(this::value);
  private final List<Table<?>> tables = List.of(proofs, tags, labels, names);
  private final Out items = new Out();

  /** Of the contents, with the item that is being added. */
  private int maxBytes = Pieces.MAX_BYTES;

  public BatchWriter(Common common, Peer peer) {
    this.common = common;
    this.peer = peer;
    this.references = new TagNumbers(common.shared(), tags::numberOf, List.<Tag>of()::get);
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
  public boolean tryAdd(Consumer<BatchWriter> item, int room) {
    return attempt(item, room, true);
  }

  /** Whether a part would go into this batch, were it cut into pieces. */
  public boolean canCarry(Part part) {
    return attempt(any -> part(0, part), Pieces.MAX_BYTES, false);
  }

  private boolean attempt(Consumer<BatchWriter> item, int room, boolean keep) {
    maxBytes = room;
    int start = items.size();
    boolean fits = false;
    try {
      item.accept(this);
      fits = size() <= maxBytes;
      return fits;
    } catch (LimitExceededException | TagNumbers.NotSharedException e) {
      return false;
    } finally {
      if (fits && keep) {
        tables.forEach(Table::commit);
      } else {
        tables.forEach(Table::rollBack);
        items.truncate(start);
      }
    }
  }

  /** Writes the contents, and starts again. */
  public void finish(long expiry, Out out) {
    out.fixed(expiry);
    tables.forEach(table -> table.writeTo(out));
    out.raw(items.view());
    items.truncate(0);
  }

  public void state(Crossing crossing, List<Step> past, Step news) {
    items.count(Item.STATE).fixed(crossing.id).count(crossing.home ? 0 : 1).count(past.size() + 1);
    past.forEach(this::step);
    step(news);
  }

  public void trust(Delegation delegation) {
    items.count(Item.TRUST).block(delegation.toBytes());
  }

  public void request(long id, String name, String sha256, DeployTerms terms) {
    items.count(Item.REQUEST).fixed(id).text(name).text(sha256).text(terms.className());
    items.count(labels.numberOf(terms.input())).count(labels.numberOf(terms.output()));
    tags(terms.declassified(), items);
    privileges(terms.grants());
    items.count(terms.config().size());
    terms.config().forEach((key, value) -> value(value, items.count(names.numberOf(key))));
    ImportRules.powers(terms).forEach(this::prove);
  }

  public void answer(long id, String refusal) {
    items.count(Item.ANSWER).fixed(id).text(refusal);
  }

  /** A deletion needs no proof of its own: its part is in an earlier step, with its label. */
  private void step(Step step) {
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
      items.count(tags.numberOf(one.getKey())).count(Item.PRIVILEGES.indexOf(one.getValue()));
      prove(one.getKey());
    }
  }

  /** With its length, so that a value which the reader cannot make costs it no other. */
  private void value(Object value, Out out) {
    if (!codec.write(value, references, out, maxBytes - out.size())) {
      throw new LimitExceededException("The record is full.");
    }
  }

  private void spell(Label label, Out out) {
    tags(label.secrecy(), out);
    tags(label.integrity(), out);
    label.integrity().forEach(this::prove);
  }

  private void tags(Collection<Tag> some, Out out) {
    out.count(some.size());
    some.forEach(tag -> out.count(tags.numberOf(tag)));
  }

  private void spell(Tag tag, Out out) {
    TagName name = common.tags().nameOf(tag);
    NodeId creator = name.creator();
    if (creator.equals(common.self()) || creator.equals(peer.id)) {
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
    TagName name = common.tags().nameOf(tag);
    Delegation proof =
        name.creator().equals(common.self())
            ? null
            : common.trust().proof(common.self(), name, common.clock().millis());
    if (proof != null) {
      int unused = proofs.numberOf(proof);
    }
  }
}
