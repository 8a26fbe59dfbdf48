/** The JMH benchmarks. */
@NullMarked
package io.defcon.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
