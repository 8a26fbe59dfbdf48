/** The traders' jar. */
@NullMarked
package io.defcon.demo.trader;

import org.jspecify.annotations.NullMarked;
