/** Pairs of symbols, and a seeded generator of their ticks. */
@NullMarked
package io.defcon.demo.market;

import org.jspecify.annotations.NullMarked;
