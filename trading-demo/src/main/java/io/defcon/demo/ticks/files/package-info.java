/** Reads ticks from files as vendors and spreadsheets save them, and sorts them. */
@NullMarked
package io.defcon.demo.ticks.files;

import org.jspecify.annotations.NullMarked;
