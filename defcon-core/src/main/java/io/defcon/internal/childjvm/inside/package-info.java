/** How that other JVM holds a unit to its limits. For defcon-remote alone. */
@NullMarked
package io.defcon.internal.childjvm.inside;

import org.jspecify.annotations.NullMarked;
