/**
 * What every part of the gateway uses: its limits and meters, and the refusal that a client gets.
 */
@NullMarked
package io.defcon.gateway.internal.common;

import org.jspecify.annotations.NullMarked;
