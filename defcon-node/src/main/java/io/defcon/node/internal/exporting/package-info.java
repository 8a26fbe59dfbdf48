/** Takes events from the runtime, and hands sealed records to Kafka. */
@NullMarked
package io.defcon.node.internal.exporting;

import org.jspecify.annotations.NullMarked;
