/** What a unit sees: labels, events, filters and its context. Sandboxed code may use all of it. */
@NullMarked
package io.defcon;

import org.jspecify.annotations.NullMarked;
