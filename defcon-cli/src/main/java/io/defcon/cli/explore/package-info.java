/** Measures plans by replaying a recorded input under each. */
@NullMarked
package io.defcon.cli.explore;

import org.jspecify.annotations.NullMarked;
