package io.defcon.internal.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * Who sent something: a port, a deployed unit, or one class among its descendants.
 *
 * @param name what the host knows it by
 * @param feeder its deployment, or null for a port
 */
public record Role(String name, @Nullable Feeder feeder) {}
