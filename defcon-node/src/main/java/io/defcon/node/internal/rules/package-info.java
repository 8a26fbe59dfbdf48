/** Decides what a peer is told, and what is believed of it. No other package decides a flow. */
@NullMarked
package io.defcon.node.internal.rules;

import org.jspecify.annotations.NullMarked;
