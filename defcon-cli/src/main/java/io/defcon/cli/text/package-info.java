/** Messages for people. */
@NullMarked
package io.defcon.cli.text;

import org.jspecify.annotations.NullMarked;
