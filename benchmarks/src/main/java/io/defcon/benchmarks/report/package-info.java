/** Turns measurements into JSON, tables and charts. */
@NullMarked
package io.defcon.benchmarks.report;

import org.jspecify.annotations.NullMarked;
