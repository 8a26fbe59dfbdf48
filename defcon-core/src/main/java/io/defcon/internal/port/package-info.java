/** The host's ways in and out: ports and taps. */
@NullMarked
package io.defcon.internal.port;

import org.jspecify.annotations.NullMarked;
