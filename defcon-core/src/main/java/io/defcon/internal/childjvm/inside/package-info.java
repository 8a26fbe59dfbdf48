/** How a child JVM holds a unit to its limits. For defcon-process alone. */
@NullMarked
package io.defcon.internal.childjvm.inside;

import org.jspecify.annotations.NullMarked;
