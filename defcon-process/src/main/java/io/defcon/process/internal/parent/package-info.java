/** The runtime's side of a child JVM. It trusts nothing that the child sends. */
@NullMarked
package io.defcon.process.internal.parent;

import org.jspecify.annotations.NullMarked;
