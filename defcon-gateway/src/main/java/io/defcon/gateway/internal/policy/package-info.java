/** Keeps each client's policies, and turns them into the labels of what it publishes. */
@NullMarked
package io.defcon.gateway.internal.policy;

import org.jspecify.annotations.NullMarked;
