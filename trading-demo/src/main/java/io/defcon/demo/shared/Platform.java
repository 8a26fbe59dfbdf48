package io.defcon.demo.shared;

import io.defcon.Tag;
import java.time.Duration;

/**
 * The platform's tags and house rules. Knowing a tag gives no privilege over it.
 *
 * @param market endorses ticks; the exchange and the regulator hold it
 * @param exchange hides what is sent to the exchange, and endorses its answers
 * @param broker hides orders, and endorses trades, fills and the clerks' answers
 * @param regulator hides identities, and endorses audit requests and warnings
 * @param restTime how long an order waits in the pool before it goes to the exchange
 * @param auditWindow how long after an order has closed its owner can still be identified
 * @param quota the shares that one order may trade in the pool without a warning
 */
public record Platform(
    Tag market,
    Tag exchange,
    Tag broker,
    Tag regulator,
    Duration restTime,
    Duration auditWindow,
    long quota) {}
