package io.defcon.demo.shared;

/**
 * What a trader asks a pair monitor to look for.
 *
 * @param first the symbol A in the spread ln(A) - ln(B)
 * @param second the symbol B
 * @param window how many earlier spreads the mean and deviation are taken over
 * @param entry the z-score at which to open
 * @param exit the z-score at which to close
 */
public record PairWatch(String first, String second, int window, double entry, double exit) {}
