/** A check of the verdicts that does not use the call graph. */
@NullMarked
package io.defcon.analysis.statics;

import org.jspecify.annotations.NullMarked;
