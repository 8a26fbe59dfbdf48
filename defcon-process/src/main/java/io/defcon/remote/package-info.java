/** Child JVMs for units that need a harder wall than weaving gives. */
@NullMarked
package io.defcon.remote;

import org.jspecify.annotations.NullMarked;
