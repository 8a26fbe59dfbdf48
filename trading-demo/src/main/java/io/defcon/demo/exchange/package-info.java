/** The stock exchange, which is the host's own code. */
@NullMarked
package io.defcon.demo.exchange;

import org.jspecify.annotations.NullMarked;
