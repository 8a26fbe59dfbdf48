/** The runtime's way to the package-private side of the API classes. */
@NullMarked
package io.defcon.internal.apiaccess;

import org.jspecify.annotations.NullMarked;
