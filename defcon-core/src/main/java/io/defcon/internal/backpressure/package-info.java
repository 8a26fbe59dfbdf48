/** Decides who waits for a receiver that has fallen behind, and when that is cut off. */
@NullMarked
package io.defcon.internal.backpressure;

import org.jspecify.annotations.NullMarked;
