/** The workloads on DEFCON. */
@NullMarked
package io.defcon.benchmarks.runtime;

import org.jspecify.annotations.NullMarked;
