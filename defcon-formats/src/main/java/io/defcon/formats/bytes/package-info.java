/** Numbers, text and values as bytes. See docs/wire-format.md. */
@NullMarked
package io.defcon.formats.bytes;

import org.jspecify.annotations.NullMarked;
