/** What goes into the queue of a worker: events, releases and tasks, with their senders. */
@NullMarked
package io.defcon.internal.message;

import org.jspecify.annotations.NullMarked;
