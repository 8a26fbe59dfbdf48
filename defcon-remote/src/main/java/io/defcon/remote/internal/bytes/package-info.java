/** Fields in byte strings, and byte strings in versioned files. */
@NullMarked
package io.defcon.remote.internal.bytes;

import org.jspecify.annotations.NullMarked;
