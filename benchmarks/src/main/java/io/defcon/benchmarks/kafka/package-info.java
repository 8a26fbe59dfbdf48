/** Ways to carry orders through Kafka. */
@NullMarked
package io.defcon.benchmarks.kafka;

import org.jspecify.annotations.NullMarked;
