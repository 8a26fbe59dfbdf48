package io.defcon.gateway.internal.http;

import io.defcon.gateway.internal.auth.ClientAccount;
import java.time.Instant;

/**
 * A request of a known client.
 *
 * @param until when the client's proof runs out
 * @param item the id or name in the path, if it has one
 */
public record ClientCall(WebExchange exchange, ClientAccount account, Instant until, String item) {}
