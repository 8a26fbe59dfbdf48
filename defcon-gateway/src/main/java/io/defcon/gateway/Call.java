package io.defcon.gateway;

import java.time.Instant;

/**
 * A request of a known client.
 *
 * @param until when the client's proof runs out
 * @param item the id or name in the path, if it has one
 */
record Call(Exchange exchange, Account account, Instant until, String item) {}
