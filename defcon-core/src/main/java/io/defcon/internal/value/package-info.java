/** How values are compared, converted and opened. */
@NullMarked
package io.defcon.internal.value;

import org.jspecify.annotations.NullMarked;
