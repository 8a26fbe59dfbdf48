/** How values are compared, converted, opened and printed. */
@NullMarked
package io.defcon.internal.value;

import org.jspecify.annotations.NullMarked;
