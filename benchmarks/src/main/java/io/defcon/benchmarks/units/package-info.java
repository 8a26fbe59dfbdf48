/** The core workload as DEFCON units. */
@NullMarked
package io.defcon.benchmarks.units;

import org.jspecify.annotations.NullMarked;
