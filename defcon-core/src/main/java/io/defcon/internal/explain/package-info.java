/** Tells the host why an event is delivered or not. */
@NullMarked
package io.defcon.internal.explain;

import org.jspecify.annotations.NullMarked;
