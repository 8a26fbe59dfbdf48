/** Puts the pieces together as a runtime or a simulation. */
@NullMarked
package io.defcon.internal.runtime;

import org.jspecify.annotations.NullMarked;
