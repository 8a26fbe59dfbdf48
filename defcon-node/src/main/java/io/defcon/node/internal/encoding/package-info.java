/** How keys, certificates and saved state are spelt in files. */
@NullMarked
package io.defcon.node.internal.encoding;

import org.jspecify.annotations.NullMarked;
