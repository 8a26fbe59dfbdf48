/** The entry point of the {@code defcon} command. */
@NullMarked
package io.defcon.cli;

import org.jspecify.annotations.NullMarked;
