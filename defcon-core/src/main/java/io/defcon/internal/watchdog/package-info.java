/** Measures sandboxed callbacks from outside, and ends those that overrun. */
@NullMarked
package io.defcon.internal.watchdog;

import org.jspecify.annotations.NullMarked;
