/** How a runtime has a deployment's code run in another JVM. For defcon-remote alone. */
@NullMarked
package io.defcon.internal.childjvm;

import org.jspecify.annotations.NullMarked;
