package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.Relation;
import io.defcon.internal.selector.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One worker's subscriptions, used on that worker alone.
 *
 * <p>Each subscription is filed in a tree under the values that its filter requires. A search
 * follows the branches that the event's parts satisfy. Where a secret part led to a crowded node,
 * only the readers of its rarest tag are taken, so an event for one of 2,000 traders costs what an
 * event for the only one would.
 */
public final class Index {
  private static final LabelledPart[] NO_PARTS = {};

  private final Node root = new Node();
  private final Readers readers = new Readers();
  private final Candidates found = new Candidates();
  private long lastOrder;
  private long searches;
  private LabelledPart[] searched = NO_PARTS;
  private boolean stale;

  /** Files a subscription after all the others. */
  public void add(Indexed entry, Condition condition) {
    entry.order = ++lastOrder;
    Reader reader = entry.reader;
    if (reader != null && reader.subscriptions++ == 0) {
      reader.label.secrecy().forEach(tag -> readers.add(tag, reader));
    }
    List<Node> nodes = new ArrayList<>(1);
    for (List<Requirement> route : Requirement.routes(condition)) {
      Node node = root;
      for (Requirement requirement : route) {
        node = node.child(requirement);
      }
      node.add(entry);
      nodes.add(node);
    }
    entry.nodes = nodes;
  }

  /** Takes a subscription out, if it is in. */
  public void remove(Indexed entry) {
    if (entry.order == 0) {
      return;
    }
    entry.nodes.forEach(node -> node.remove(entry));
    entry.nodes = List.of();
    entry.order = 0;
    Reader reader = entry.reader;
    if (reader != null && --reader.subscriptions == 0) {
      reader.label.secrecy().forEach(tag -> readers.remove(tag, reader));
    }
  }

  /** Notes a new input label that differs from the last in at most this tag. */
  public void relabel(Reader reader, Label label, Tag tag) {
    reader.label = label;
    if (reader.subscriptions == 0) {
      return;
    }
    if (!label.secrecy().contains(tag)) {
      readers.remove(tag, reader);
      return;
    }
    readers.add(tag, reader);
    for (LabelledPart part : searched) {
      stale |= part.label().secrecy().contains(tag);
    }
  }

  /** The order of the newest subscription. */
  public long lastOrder() {
    return lastOrder;
  }

  /** Every subscription that could match these parts, and few others. Valid until the next call. */
  public Candidates search(LabelledPart[] parts) {
    found.clear();
    searched = parts;
    stale = false;
    searches++;
    visit(root, Label.PUBLIC);
    found.finish();
    return found;
  }

  /** Whether someone has since become able to see more of the parts that were searched for. */
  public boolean isStale() {
    return stale;
  }

  /** Lets go of the last search. */
  public void endSearch() {
    found.clear();
    searched = NO_PARTS;
  }

  /** {@code secret} is the label of one part on the way here; a match must be able to read it. */
  private void visit(Node node, Label secret) {
    if (node.search != searches) {
      node.search = searches;
      node.visits = 0;
    }
    // Another version of a part leads here under another label. The second visit assumes none, so
    // a third can add nothing, and many versions cannot multiply the work.
    if (++node.visits > 2) {
      return;
    }
    Label known = node.visits == 1 ? secret : Label.PUBLIC;
    found.add(node.unlabelled);
    if (node.labelled != null) {
      collect(node.labelled, node.byReader, known);
    }
    if (node.branches != null) {
      for (LabelledPart part : searched) {
        List<Node.Branch> branches = node.branches.get(part.name());
        for (int i = 0; branches != null && i < branches.size(); i++) {
          follow(branches.get(i), part, known);
        }
      }
    }
  }

  private void follow(Node.Branch branch, LabelledPart part, Label known) {
    Object value = branch.path.in(part);
    if (value == null) {
      return;
    }
    Label secret = part.label().secrecy().size() > known.secrecy().size() ? part.label() : known;
    if (branch.anyValue != null) {
      visit(branch.anyValue, secret);
    }
    Node child = branch.byKey.isEmpty() ? null : branch.byKey.get(Relation.key(value));
    if (child != null) {
      visit(child, secret);
    }
  }

  private void collect(Bucket all, @Nullable Map<Reader, Bucket> byReader, Label secret) {
    Set<Reader> few = byReader == null ? null : readers.of(secret);
    if (byReader == null || few == null || few.size() >= all.size) {
      found.add(all);
    } else {
      for (Reader reader : few) {
        found.add(byReader.get(reader));
      }
    }
  }
}
