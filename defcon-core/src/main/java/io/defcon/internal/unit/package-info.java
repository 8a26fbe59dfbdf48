/** Units: their lives, their contexts and their subscriptions. */
@NullMarked
package io.defcon.internal.unit;

import org.jspecify.annotations.NullMarked;
