package io.defcon.internal.index;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.filter.IndexPlan;
import io.defcon.internal.filter.Requirement;
import io.defcon.internal.filter.Span;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.IndexReading;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.flow.SubscriberGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One worker's subscriptions, used on that worker unless a method says otherwise.
 *
 * <p>Each subscription is filed in a tree under the values and spans that its filter requires. An
 * {@link IndexSearch} follows the branches that an event's parts satisfy. For most filters that is
 * exact: what it finds needs no second look, except at its label.
 */
public final class Index {
  private static final int MIN_GONE = 64;
  private static final AtomicIntegerFieldUpdater<Index> VERSION =
      AtomicIntegerFieldUpdater.newUpdater(Index.class, "version");

  final IndexNode root = new IndexNode(null, this, 0);
  private final IndexSearch search = new IndexSearch(this);
  @Nullable TagReaders newestReaders;
  private long lastOrder;

  /** Null until it is asked for. */
  private volatile @Nullable IndexSummary summary;

  /** The same without the host's own subscriptions. */
  private volatile @Nullable IndexSummary ofReaders;

  /** Changes after each change to the tree, and is never 0. */
  private volatile int version = 1;

  private int size;

  /**
   * How many subscriptions the summary still covers that have gone. One that took every event
   * counts as all.
   */
  private long gone;

  /** Files a subscription. Its order must be above all that are here. */
  public void add(IndexedSubscriber entry, IndexPlan plan, long order) {
    lastOrder = order;
    entry.place(order, plan);
    List<IndexNode> nodes = new ArrayList<>(2);
    for (List<Requirement> route : plan.routes()) {
      file(entry, root, route, 0, nodes);
    }
    entry.nodes = nodes.toArray(IndexedSubscriber.NOWHERE);
    size++;
    advance();
    IndexSummary current = summary;
    if (current != null) {
      nodes.forEach(current::add);
    }
    IndexSummary readers = ofReaders;
    if (readers != null && entry.principal != null) {
      nodes.forEach(readers::add);
    }
  }

  private void file(
      IndexedSubscriber entry,
      IndexNode node,
      List<Requirement> route,
      int step,
      List<IndexNode> nodes) {
    if (step == route.size()) {
      if (node.add(entry, this)) {
        nodes.add(node);
      }
      return;
    }
    Requirement next = route.get(step);
    IndexBranch branch = node.branch(next.path());
    if (next.key() instanceof Span span) {
      branch
          .children(span, step + 1 == route.size())
          .forEach(child -> file(entry, child, route, step + 1, nodes));
    } else {
      file(entry, branch.child(next.key()), route, step + 1, nodes);
    }
  }

  /** Takes a subscription out, if it is in. */
  public void remove(IndexedSubscriber entry) {
    if (entry.order() == 0) {
      return;
    }
    for (IndexNode node : entry.nodes) {
      node.remove(entry, this);
      gone += node.via == null ? size + MIN_GONE : 0;
    }
    size--;
    advance();
    gone++;
    entry.nodes = IndexedSubscriber.NOWHERE;
    entry.unplace();
  }

  /**
   * Notes a new input label that differs from the last in at most this tag. Returns whether a
   * search for that tag could now find more.
   */
  public boolean relabel(IndexedReader reader, Label label, Tag tag) {
    reader.indexedAt = label;
    if (reader.filed == 0) {
      return false;
    }
    if (!label.secrecy().contains(tag)) {
      TagReaders.remove(this, tag, reader);
      return false;
    }
    TagReaders.add(this, tag, reader);
    return true;
  }

  /** Any thread. Null if any event could match. */
  public @Nullable IndexSummary summary() {
    return summary;
  }

  /**
   * Between two callbacks: makes a summary if there is none, or if it covers much that has gone.
   */
  public void summarise(boolean readersApart) {
    if (summary == null || gone >= size + MIN_GONE) {
      summary = new IndexSummary(root);
      gone = 0;
      if (readersApart) {
        IndexSummary readers = new IndexSummary(new IndexNode(null, this, 0));
        find(each -> each.principal != null)
            .forEach(each -> Stream.of(((IndexedSubscriber) each).nodes).forEach(readers::add));
        ofReaders = readers;
      }
    }
  }

  /** Any thread. As {@link #summary}, for units and ports alone, if that has been asked for. */
  public @Nullable IndexSummary summaryOfReaders() {
    return ofReaders;
  }

  /** Gives later subscriptions orders above those of another index. */
  public void continueFrom(Index other) {
    lastOrder = other.lastOrder;
  }

  /** The subscriptions that pass a test, in their order. It goes through them all. */
  public List<LabelledSubscriber> find(Predicate<LabelledSubscriber> test) {
    Set<LabelledSubscriber> found =
        new TreeSet<>(Comparator.comparingLong(LabelledSubscriber::order));
    collect(root, test, found);
    return List.copyOf(found);
  }

  private static void collect(
      IndexNode node, Predicate<LabelledSubscriber> test, Set<LabelledSubscriber> found) {
    for (SubscriberGroup group : Arrays.asList(node.labelled, node.unlabelled)) {
      if (group != null) {
        SubscriberGroup.members(group).stream().filter(test).forEach(found::add);
      }
    }
    node.branches().forEach(branch -> branch.forEachChild(child -> collect(child, test, found)));
  }

  /** The order of the newest subscription. */
  public long lastOrder() {
    return lastOrder;
  }

  /** Every subscription that could match, and few others. */
  public @Nullable SubscriberGroup search(IndexReading event) {
    IndexNode from = descend(event.state());
    return from == null ? null : search(from, event);
  }

  /** The same, from where {@link #descend} has just stopped. */
  public @Nullable SubscriberGroup search(IndexNode from, IndexReading event) {
    return search.run(from, event);
  }

  /**
   * Any thread. A number that is never 0, and that has changed by the time a change to the tree is
   * complete.
   */
  public int version() {
    return version;
  }

  private void advance() {
    VERSION.lazySet(this, version + 2);
  }

  /**
   * The first steps of a search, which read only plain parts. Null if nothing can match.
   *
   * <p>Another thread may take them too, after it has read the {@link #version}. Its answer can be
   * anything, but is right if the worker later finds the same version.
   */
  public @Nullable IndexNode descend(EventParts state) {
    return IndexSearch.descend(root, state);
  }

  /** After its last search. A tag can outlive the runtime, and must not keep it alive. */
  public void close() {
    while (newestReaders != null) {
      newestReaders.unlink();
    }
  }
}
