package io.defcon.demo.host;

import org.jspecify.annotations.Nullable;

/**
 * Where a run's traders are.
 *
 * @param nodes the processes, counting this one
 * @param kafka a broker's host and port, or null to start one
 */
public record Spread(int nodes, @Nullable String kafka) {}
