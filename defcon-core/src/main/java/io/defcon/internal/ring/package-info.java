/** The queues between threads. */
@NullMarked
package io.defcon.internal.ring;

import org.jspecify.annotations.NullMarked;
