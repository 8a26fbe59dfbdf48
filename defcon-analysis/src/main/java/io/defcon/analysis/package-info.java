/** The command. */
@NullMarked
package io.defcon.analysis;

import org.jspecify.annotations.NullMarked;
