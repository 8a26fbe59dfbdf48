/** Runs a deployment, with its gateway and its node. */
@NullMarked
package io.defcon.cli.run;

import org.jspecify.annotations.NullMarked;
