/**
 * Joins runtimes over Kafka, with labels that hold between them.
 *
 * <p>The work is done under {@code io.defcon.node.internal}. Going out, an event passes the
 * packages {@code exporting}, {@code rules}, {@code record}, {@code seal} and {@code kafka}. Coming
 * in, it passes {@code kafka}, {@code importing}, {@code seal}, {@code record} and {@code rules}.
 * Whether data may flow is decided in {@code rules} alone, from what {@code trust} holds.
 */
@NullMarked
package io.defcon.remote.node;

import org.jspecify.annotations.NullMarked;
