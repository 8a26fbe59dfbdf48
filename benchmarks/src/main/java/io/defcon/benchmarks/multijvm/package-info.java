/** The baseline of one JVM for each trader. */
@NullMarked
package io.defcon.benchmarks.multijvm;

import org.jspecify.annotations.NullMarked;
