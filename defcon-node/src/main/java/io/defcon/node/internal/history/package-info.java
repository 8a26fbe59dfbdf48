/** What this node and a peer have told each other of the latest events. */
@NullMarked
package io.defcon.node.internal.history;

import org.jspecify.annotations.NullMarked;
