/** The queues of workers and receivers, and the counts of what waits in them. */
@NullMarked
package io.defcon.internal.queue;

import org.jspecify.annotations.NullMarked;
