/** Files that hold secrets or state, and the hash that names a file, a jar or a token. */
@NullMarked
package io.defcon.formats.files;

import org.jspecify.annotations.NullMarked;
