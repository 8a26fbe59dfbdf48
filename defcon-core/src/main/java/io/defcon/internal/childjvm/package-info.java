/** How a runtime has a deployment's code run in a child JVM. For defcon-process alone. */
@NullMarked
package io.defcon.internal.childjvm;

import org.jspecify.annotations.NullMarked;
