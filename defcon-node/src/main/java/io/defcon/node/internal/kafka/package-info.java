/** Carries sealed records, and is trusted with nothing. Only this package calls Kafka. */
@NullMarked
package io.defcon.node.internal.kafka;

import org.jspecify.annotations.NullMarked;
