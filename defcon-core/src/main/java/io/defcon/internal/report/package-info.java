/** Carries failures, denials, limits and log lines to the host. */
@NullMarked
package io.defcon.internal.report;

import org.jspecify.annotations.NullMarked;
