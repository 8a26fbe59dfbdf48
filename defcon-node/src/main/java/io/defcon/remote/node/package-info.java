/**
 * Joins runtimes over Kafka, with labels that hold between them.
 *
 * <p>Going out, an event passes {@code Outbox}, {@code Exporter}, {@code ExportRules}, {@code
 * BatchWriter}, {@code Sealer} and {@code KafkaWriter}. Coming in, it passes {@code KafkaReader},
 * {@code Doorkeeper}, {@code BatchReader}, {@code ImportRules} and {@code Arrivals}. Whether data
 * may flow is decided by the two sets of rules alone, from what {@code TrustStore} holds.
 */
@NullMarked
package io.defcon.remote.node;

import org.jspecify.annotations.NullMarked;
