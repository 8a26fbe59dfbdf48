/**
 * Finds the subscriptions that an event might match, by content and label. It only proposes: each
 * is still judged by the flow rules.
 */
@NullMarked
package io.defcon.internal.index;

import org.jspecify.annotations.NullMarked;
