/** Reads text files, and prints results and errors. */
@NullMarked
package io.defcon.cli.text;

import org.jspecify.annotations.NullMarked;
