/** The business logic, which every contestant shares. */
@NullMarked
package io.defcon.benchmarks.logic;

import org.jspecify.annotations.NullMarked;
