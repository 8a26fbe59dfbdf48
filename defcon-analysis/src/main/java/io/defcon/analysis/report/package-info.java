/** What is written from the verdicts. */
@NullMarked
package io.defcon.analysis.report;

import org.jspecify.annotations.NullMarked;
