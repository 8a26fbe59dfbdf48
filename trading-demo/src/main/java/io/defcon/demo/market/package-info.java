/** Ticks and pairs, and a seeded generator of them. */
@NullMarked
package io.defcon.demo.market;

import org.jspecify.annotations.NullMarked;
