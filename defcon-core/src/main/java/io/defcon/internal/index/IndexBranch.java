package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.filter.PartPath;
import io.defcon.internal.filter.Relation;
import io.defcon.internal.filter.Span;
import io.defcon.internal.flow.IndexReading;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's children for one path. Those for one value are in the table. */
@SuppressWarnings("ReferenceEquality") // A node is in one place.
final class IndexBranch extends ChainedTable<IndexNode> {
  private static final int FEW = 6;
  private static final int MAX_LITERAL = 64;

  final IndexNode parent;
  final PartPath path;

  // Of the path, so that a search need not read it.
  final String name;
  final boolean isDotted;
  final long marks;

  @Nullable IndexNode anyValue;
  volatile @Nullable SpanIndex spans;

  IndexBranch(IndexNode parent, PartPath path) {
    this.parent = parent;
    this.path = path;
    this.name = path.whole();
    this.isDotted = path.isDotted();
    this.marks = IndexReading.markOf(path.whole()) | IndexReading.markOf(path.head());
  }

  /** Whether all that a text leads to is the child for that text. */
  boolean isByValue() {
    return anyValue == null && !isDotted;
  }

  /** The child for a value that equals this one. */
  @Nullable IndexNode equalTo(Object value) {
    Object key = Relation.key(value);
    if (key instanceof Double number) {
      return equalTo(number.doubleValue());
    }
    return key == null ? null : get(key, key.hashCode());
  }

  /** The bits of the child that a value would lead to, if any can. */
  static long bitsOf(Object value) {
    Object key = Relation.key(value);
    return key instanceof Double number ? Double.doubleToLongBits(number) : Objects.hashCode(key);
  }

  @Nullable IndexNode equalTo(String text) {
    return get(text, text.hashCode());
  }

  @Nullable IndexNode equalTo(double number) {
    return get(NUMBER, Double.doubleToLongBits(number));
  }

  /** The children that a span is filed under. They are made if need be. */
  List<IndexNode> children(Span span, boolean last) {
    SpanIndex own = spans == null ? new SpanIndex(this) : spans;
    spans = own;
    return own.children(span, last);
  }

  /** The child for a key of a requirement. It is made if need be. */
  IndexNode child(@Nullable Object key) {
    if (key == null) {
      anyValue = anyValue == null ? new IndexNode(this, this, 0) : anyValue;
      parent.update();
      return requireNonNull(anyValue);
    }
    IndexNode child = equalTo(key);
    if (child != null) {
      return child;
    }
    // The kinds of event are few, and mostly literals, which are then found by comparing pointers.
    Object own =
        key instanceof String text && size() < FEW && text.length() <= MAX_LITERAL
            ? PartPath.interned(text)
            : key;
    return add(
        key instanceof Double number
            ? new IndexNode(this, NUMBER, Double.doubleToLongBits(number))
            : new IndexNode(this, own, key.hashCode()));
  }

  void forEachChild(Consumer<IndexNode> action) {
    forEach(action);
    if (anyValue != null) {
      action.accept(anyValue);
    }
    SpanIndex own = spans;
    if (own != null) {
      own.forEach(action);
    }
  }

  /** Takes out a child that has nothing left. */
  void prune(IndexNode child) {
    if (child == anyValue) {
      anyValue = null;
      parent.update();
    } else if (spans != null && spans.remove(child)) {
      spans = spans.isEmpty() ? null : spans;
    } else {
      remove(child);
    }
    if (anyValue == null && spans == null && isEmpty()) {
      parent.forget(this);
    }
  }

  /** The names of the parts that can hold a value at the path. */
  List<String> names() {
    return path.isDotted() ? List.of(path.whole(), path.head()) : List.of(path.whole());
  }
}
