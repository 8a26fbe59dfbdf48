/** What woven code calls. A jar's own code is refused if it names any of this. */
@NullMarked
package io.defcon.isolation.internal.runtime;

import org.jspecify.annotations.NullMarked;
