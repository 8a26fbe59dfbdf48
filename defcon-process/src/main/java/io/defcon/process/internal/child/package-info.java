/** The child JVM. It runs units' code and holds no label or privilege of its own. */
@NullMarked
package io.defcon.process.internal.child;

import org.jspecify.annotations.NullMarked;
