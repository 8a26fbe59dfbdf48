/**
 * A gateway for clients outside the JVM. Start at {@link io.defcon.gateway.Gateway}.
 *
 * <p>It checks no reader's access itself. {@code ClientAuthenticator} says who a client is, {@code
 * ClientAccount} gives it one label to read at, and {@code EventLabeller} turns its policies into
 * the labels of what it publishes. The runtime's dispatcher does the rest.
 */
@NullMarked
package io.defcon.gateway;

import org.jspecify.annotations.NullMarked;
