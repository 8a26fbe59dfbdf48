/** Sets the jars, tags and units of a deployment up in a runtime. */
@NullMarked
package io.defcon.cli.setup;

import org.jspecify.annotations.NullMarked;
