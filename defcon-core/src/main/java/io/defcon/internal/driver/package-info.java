/** Decides which threads run the workers, and waits for them to be idle. */
@NullMarked
package io.defcon.internal.driver;

import org.jspecify.annotations.NullMarked;
