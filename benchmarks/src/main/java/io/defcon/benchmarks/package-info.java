/** The core workload, its contestants and their JMH harness. */
@NullMarked
package io.defcon.benchmarks;

import org.jspecify.annotations.NullMarked;
