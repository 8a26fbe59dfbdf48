/**
 * What the threads of one node share: its identity, peers and clock, and the reporting of
 * incidents.
 */
@NullMarked
package io.defcon.node.internal.context;

import org.jspecify.annotations.NullMarked;
