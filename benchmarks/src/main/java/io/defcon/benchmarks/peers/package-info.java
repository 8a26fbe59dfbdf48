/** Other ways to do the work in one JVM. None has labels or isolation. */
@NullMarked
package io.defcon.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
