/** Estimates the memory that sandboxed units keep. */
@NullMarked
package io.defcon.internal.memory;

import org.jspecify.annotations.NullMarked;
