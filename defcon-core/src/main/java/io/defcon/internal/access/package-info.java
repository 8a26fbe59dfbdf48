/** The runtime's way to the package-private side of the API classes. */
@NullMarked
package io.defcon.internal.access;

import org.jspecify.annotations.NullMarked;
