package io.defcon.gateway;

import io.defcon.host.Defcon;
import io.defcon.internal.transfer.EventTransfer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What all of a gateway's clients share.
 *
 * @param isBehind whether the host wants no more events for now
 * @param notices tells the host; never with anything of an event's
 */
record Services(
    Defcon defcon,
    EventTransfer border,
    Caps caps,
    Meters meters,
    BooleanSupplier isBehind,
    Consumer<String> notices) {}
