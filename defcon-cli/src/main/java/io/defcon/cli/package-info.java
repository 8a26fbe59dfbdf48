/** The commands. */
@NullMarked
package io.defcon.cli;

import org.jspecify.annotations.NullMarked;
