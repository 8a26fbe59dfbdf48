/** Keeps each client's subscriptions, and queues their matches for its streams. */
@NullMarked
package io.defcon.gateway.internal.stream;

import org.jspecify.annotations.NullMarked;
