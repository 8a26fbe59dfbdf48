/** The measurements that take a whole JVM each. */
@NullMarked
package io.defcon.benchmarks.trial;

import org.jspecify.annotations.NullMarked;
