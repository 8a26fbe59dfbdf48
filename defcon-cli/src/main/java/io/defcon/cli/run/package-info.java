/** Runs a deployment. */
@NullMarked
package io.defcon.cli.run;

import org.jspecify.annotations.NullMarked;
