/** Classes of which each jar's loader defines its own copy. */
@NullMarked
package io.defcon.isolation.woven;

import org.jspecify.annotations.NullMarked;
