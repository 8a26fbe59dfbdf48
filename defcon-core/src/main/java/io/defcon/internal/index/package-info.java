/**
 * Finds the subscriptions that an event might match, by content and label. It only proposes them to
 * a round, which judges each.
 */
@NullMarked
package io.defcon.internal.index;

import org.jspecify.annotations.NullMarked;
