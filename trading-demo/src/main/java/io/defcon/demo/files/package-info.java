/** Reads ticks from files as vendors and spreadsheets save them. */
@NullMarked
package io.defcon.demo.files;

import org.jspecify.annotations.NullMarked;
