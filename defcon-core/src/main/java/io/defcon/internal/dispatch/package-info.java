/** The workers: they take events, ask the index who might want each, and run callbacks. */
@NullMarked
package io.defcon.internal.dispatch;

import org.jspecify.annotations.NullMarked;
