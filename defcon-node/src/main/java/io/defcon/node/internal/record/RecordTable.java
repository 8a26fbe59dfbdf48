package io.defcon.node.internal.record;

import io.defcon.formats.bytes.ByteWriter;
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
final class RecordTable<T> {
  private final BiConsumer<T, ByteWriter> speller;
  private final Map<T, Integer> numbers = new HashMap<>();
  private final List<T> entries = new ArrayList<>();
  private final ByteWriter spelt = new ByteWriter();
  private int last;
  private int keptEntries;
  private int keptBytes;

  RecordTable(BiConsumer<T, ByteWriter> speller) {
    this.speller = speller;
  }

  /** Event after event has the same names and labels, so the last and the next are tried first. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  int numberOf(T entry) {
    for (int guess = last; guess <= last + 1 && guess < entries.size(); guess++) {
      if (entries.get(guess) == entry) {
        last = guess;
        return guess;
      }
    }
    Integer number = numbers.get(entry);
    if (number == null) {
      speller.accept(entry, spelt);
      number = entries.size();
      numbers.put(entry, number);
      entries.add(entry);
    }
    last = number;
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
  void writeTo(ByteWriter out) {
    out.count(entries.size()).raw(spelt.view());
    keptEntries = 0;
    keptBytes = 0;
    rollBack();
  }
}
