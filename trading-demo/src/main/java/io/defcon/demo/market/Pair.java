package io.defcon.demo.market;

import io.defcon.demo.ticks.BadInputException;
import io.defcon.demo.ticks.Tick;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Two symbols that are traded against each other.
 *
 * @param first the symbol A in the spread ln(A) - ln(B)
 * @param second the symbol B
 */
public record Pair(String first, String second) {
  private static final int MAX_PAIRS = 100;

  /**
   * Reads {@code A/B}. If a symbol has a slash of its own, the known symbols decide where to cut.
   */
  public static Pair parse(String text, Collection<String> known) {
    String upper = Tick.fold(text);
    for (int cut = upper.indexOf('/'); cut >= 0; cut = upper.indexOf('/', cut + 1)) {
      Pair pair = new Pair(upper.substring(0, cut).strip(), upper.substring(cut + 1).strip());
      boolean usable =
          known.isEmpty()
              ? !pair.first.isEmpty() && !pair.second.isEmpty()
              : known.contains(pair.first) && known.contains(pair.second);
      if (usable && !pair.first.equals(pair.second)) {
        return pair;
      }
    }
    throw new BadInputException(
        "--pair "
            + text
            + ": give two different symbols as A/B"
            + (known.isEmpty()
                ? ""
                : ", from those that the files have: " + known.stream().limit(20).toList()));
  }

  /** The pairs among some symbols, earlier symbols first, and at most 100. */
  public static List<Pair> among(List<String> symbols) {
    if (symbols.size() < 2) {
      throw new BadInputException(
          "the files have only "
              + symbols
              + ", and a pair needs two symbols; add a file for another");
    }
    return IntStream.range(1, Math.min(symbols.size(), MAX_PAIRS))
        .boxed()
        .flatMap(
            i -> symbols.subList(0, i).stream().map(earlier -> new Pair(earlier, symbols.get(i))))
        .limit(MAX_PAIRS)
        .toList();
  }
}
