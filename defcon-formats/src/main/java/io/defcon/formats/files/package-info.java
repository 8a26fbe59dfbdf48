/** Files that hold secrets or state. */
@NullMarked
package io.defcon.formats.files;

import org.jspecify.annotations.NullMarked;
