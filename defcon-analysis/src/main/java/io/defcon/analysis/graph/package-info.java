/** The call graph, and the verdicts that follow from it. */
@NullMarked
package io.defcon.analysis.graph;

import org.jspecify.annotations.NullMarked;
