package io.defcon;

/**
 * What {@link PullContext#getEvent} returns.
 *
 * @param event the unit's own handle on the event
 * @param subscription the subscription that it matched
 */
public record Delivery(Event event, Subscription subscription) {}
