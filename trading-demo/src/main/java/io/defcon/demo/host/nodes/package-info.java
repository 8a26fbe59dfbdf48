/** Spreads the traders over several processes, joined by Kafka. */
@NullMarked
package io.defcon.demo.host.nodes;

import org.jspecify.annotations.NullMarked;
