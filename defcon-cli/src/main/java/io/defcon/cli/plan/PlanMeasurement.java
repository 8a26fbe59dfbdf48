package io.defcon.cli.plan;

import org.jspecify.annotations.Nullable;

/**
 * What a replay under one plan gave.
 *
 * @param eventsPerSecond input events, flat out
 * @param p50Nanos from publishing one input event until all that it caused is done
 * @param p99Nanos likewise
 * @param failure why the figures mean nothing, if so
 */
public record PlanMeasurement(
    JvmPlan plan, double eventsPerSecond, long p50Nanos, long p99Nanos, @Nullable String failure) {}
