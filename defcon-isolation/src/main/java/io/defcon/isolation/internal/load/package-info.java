/** Takes a jar through every step, and defines the result. */
@NullMarked
package io.defcon.isolation.internal.load;

import org.jspecify.annotations.NullMarked;
