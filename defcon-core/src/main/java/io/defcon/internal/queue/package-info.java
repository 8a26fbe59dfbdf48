/** The queues between threads. */
@NullMarked
package io.defcon.internal.queue;

import org.jspecify.annotations.NullMarked;
