/**
 * Every decision on whether data may flow. The index and the queues only propose work: each
 * delivery is decided by a {@link io.defcon.internal.flow.DeliveryRound}, and each read and write
 * by a {@link io.defcon.internal.flow.Handle}.
 */
@NullMarked
package io.defcon.internal.flow;

import org.jspecify.annotations.NullMarked;
