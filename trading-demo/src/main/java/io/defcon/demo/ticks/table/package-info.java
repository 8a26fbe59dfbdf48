/** Reads the rows of a table, and finds what its columns mean. */
@NullMarked
package io.defcon.demo.ticks.table;

import org.jspecify.annotations.NullMarked;
