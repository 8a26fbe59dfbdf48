/** The work that every contestant is given, and how its end is seen. */
@NullMarked
package io.defcon.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
