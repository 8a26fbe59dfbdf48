package io.defcon.demo.shared;

/**
 * A trader's secret settings.
 *
 * @param watch its pair and thresholds
 * @param momentum whether it bets that a spread will widen, instead of that it will close
 * @param size the shares that it takes of the cheaper leg
 * @param concession how many hundredths of a percent past the last price it will go in the pool
 */
public record Strategy(PairWatch watch, boolean momentum, long size, int concession) {}
