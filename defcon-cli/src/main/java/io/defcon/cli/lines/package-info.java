/** Events as JSON Lines. */
@NullMarked
package io.defcon.cli.lines;

import org.jspecify.annotations.NullMarked;
