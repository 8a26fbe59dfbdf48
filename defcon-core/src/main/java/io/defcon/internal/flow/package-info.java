/**
 * Every decision on whether data may flow. The index, rings and queues only propose work; what a
 * unit sees or writes passes through here.
 */
@NullMarked
package io.defcon.internal.flow;

import org.jspecify.annotations.NullMarked;
