/** A Kafka broker to try nodes with. It is not for production, and is not API. */
@NullMarked
package io.defcon.broker;

import org.jspecify.annotations.NullMarked;
