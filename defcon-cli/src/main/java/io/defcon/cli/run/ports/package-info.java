/** The files and pipes that a run reads and writes. */
@NullMarked
package io.defcon.cli.run.ports;

import org.jspecify.annotations.NullMarked;
