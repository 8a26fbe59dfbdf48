/** Deploys units at a peer's request, and asks peers to do the same. */
@NullMarked
package io.defcon.node.internal.invocation;

import org.jspecify.annotations.NullMarked;
