/** The only code that calls a cipher. The primitives are Tink's and the JDK's. */
@NullMarked
package io.defcon.remote.internal.crypto;

import org.jspecify.annotations.NullMarked;
