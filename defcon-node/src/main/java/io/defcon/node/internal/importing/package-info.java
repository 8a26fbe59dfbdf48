/** Authenticates the records that come from Kafka, and delivers them or sets them aside. */
@NullMarked
package io.defcon.node.internal.importing;

import org.jspecify.annotations.NullMarked;
