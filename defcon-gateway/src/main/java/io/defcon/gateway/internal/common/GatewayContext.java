package io.defcon.gateway.internal.common;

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
public record GatewayContext(
    Defcon defcon,
    EventTransfer transfer,
    LimitValues limits,
    GatewayMeters meters,
    BooleanSupplier isBehind,
    Consumer<String> notices) {}
