/** Seals and opens records, and signs. Only this package calls a cipher: Tink's or the JDK's. */
@NullMarked
package io.defcon.node.internal.seal;

import org.jspecify.annotations.NullMarked;
