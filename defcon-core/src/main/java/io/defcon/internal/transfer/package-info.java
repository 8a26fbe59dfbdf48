/**
 * What nodes, the gateway and the command need to take whole events out of a runtime and put them
 * in. It decides nothing about trust.
 */
@NullMarked
package io.defcon.internal.transfer;

import org.jspecify.annotations.NullMarked;
