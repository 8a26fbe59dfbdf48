package io.defcon.analysis.graph;

import io.defcon.analysis.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * A target that was cleared, or a method that was not looked into.
 *
 * @param what the target or method
 * @param rule the reviewed rule, or null if a heuristic cleared it
 */
public record ClearedTarget(CallNode what, @Nullable Rule rule) {}
