/** The tick-file reader, which knows nothing of the trading: here, what it takes and gives. */
@NullMarked
package io.defcon.demo.ticks;

import org.jspecify.annotations.NullMarked;
