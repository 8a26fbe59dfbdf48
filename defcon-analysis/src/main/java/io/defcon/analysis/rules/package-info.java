/** The two text files that steer the analysis. */
@NullMarked
package io.defcon.analysis.rules;

import org.jspecify.annotations.NullMarked;
