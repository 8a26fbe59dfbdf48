/** Running units: their callbacks, contexts, subscriptions and families. */
@NullMarked
package io.defcon.internal.unit;

import org.jspecify.annotations.NullMarked;
