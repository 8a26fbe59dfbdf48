package io.defcon.demo.host.setup;

import io.defcon.demo.market.Pair;
import java.util.List;

/**
 * What to run.
 *
 * @param pairs the pairs, most popular first
 * @param traders how many honest traders
 * @param window the first trader's window; the others vary theirs around it
 * @param entry likewise
 * @param exit likewise
 * @param seed decides the traders' settings
 * @param workers threads for the runtime, or 0 for a simulation
 * @param ticksPerSecond the rate of a threaded feed, or 0 for as fast as the workers keep up
 */
public record TradingSettings(
    List<Pair> pairs,
    int traders,
    int window,
    double entry,
    double exit,
    long seed,
    int workers,
    int ticksPerSecond) {}
