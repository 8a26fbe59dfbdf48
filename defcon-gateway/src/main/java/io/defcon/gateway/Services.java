package io.defcon.gateway;

import io.defcon.host.Defcon;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What all of a gateway's clients share.
 *
 * @param isBehind whether the host wants no more events for now
 * @param notices tells the host; never with a client's text
 */
record Services(
    Defcon defcon,
    Caps caps,
    PolicyStore store,
    Meters meters,
    Renderer renderer,
    Outboxes outboxes,
    BooleanSupplier isBehind,
    Consumer<String> notices) {}
