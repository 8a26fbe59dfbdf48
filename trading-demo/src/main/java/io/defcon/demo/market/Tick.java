package io.defcon.demo.market;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * One trade on the market.
 *
 * @param time when
 * @param symbol what, in upper case
 * @param price at what price, exactly
 * @param size how many, or 0 if the source does not say
 */
public record Tick(Instant time, String symbol, BigDecimal price, BigDecimal size) {}
