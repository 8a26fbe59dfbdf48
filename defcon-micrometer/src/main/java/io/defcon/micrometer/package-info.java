/** A runtime's counters as Micrometer meters. */
@NullMarked
package io.defcon.micrometer;

import org.jspecify.annotations.NullMarked;
