/** Reads the number, date, time or zone in one cell. */
@NullMarked
package io.defcon.demo.ticks.cells;

import org.jspecify.annotations.NullMarked;
