/** Authenticates a client, and holds what it may do and how much. */
@NullMarked
package io.defcon.gateway.internal.auth;

import org.jspecify.annotations.NullMarked;
