/** Where tag ids and units' randomness come from. */
@NullMarked
package io.defcon.internal.entropy;

import org.jspecify.annotations.NullMarked;
