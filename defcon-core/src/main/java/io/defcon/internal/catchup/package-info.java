/** Holds events while a unit restarts or is replaced, and lets its successor catch up. */
@NullMarked
package io.defcon.internal.catchup;

import org.jspecify.annotations.NullMarked;
