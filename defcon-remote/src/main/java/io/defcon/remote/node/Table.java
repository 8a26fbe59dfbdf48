package io.defcon.remote.node;

import io.defcon.remote.internal.bytes.Out;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Things that a record spells out once, and then refers to by number.
 *
 * @param <T> their type
 */
final class Table<T> {
  private final BiConsumer<T, Out> speller;
  private final Map<T, Integer> numbers = new HashMap<>();
  private final List<T> entries = new ArrayList<>();
  private final Out spelt = new Out();
  private int keptEntries;
  private int keptBytes;

  Table(BiConsumer<T, Out> speller) {
    this.speller = speller;
  }

  int numberOf(T entry) {
    Integer number = numbers.get(entry);
    if (number == null) {
      speller.accept(entry, spelt);
      number = entries.size();
      numbers.put(entry, number);
      entries.add(entry);
    }
    return number;
  }

  /** At least the bytes that {@link #writeTo} takes. */
  int size() {
    return spelt.size() + 5;
  }

  /** Keeps what has been added. */
  void commit() {
    keptEntries = entries.size();
    keptBytes = spelt.size();
  }

  /** Takes back what has been added since. */
  void rollBack() {
    while (entries.size() > keptEntries) {
      numbers.remove(entries.remove(entries.size() - 1));
    }
    spelt.truncate(keptBytes);
  }

  /** Leaves it empty. */
  void writeTo(Out out) {
    out.count(entries.size()).raw(spelt.view());
    keptEntries = 0;
    keptBytes = 0;
    rollBack();
  }
}
