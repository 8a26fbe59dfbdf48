/** Reads and checks a deployment file. */
@NullMarked
package io.defcon.cli.file;

import org.jspecify.annotations.NullMarked;
