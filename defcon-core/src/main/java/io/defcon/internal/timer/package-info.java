/** The clock, and the alarms that a worker sets by it. */
@NullMarked
package io.defcon.internal.timer;

import org.jspecify.annotations.NullMarked;
