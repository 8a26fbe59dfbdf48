/** The verdict file: which members of the JDK sandboxed code may use. */
@NullMarked
package io.defcon.isolation.internal.policy;

import org.jspecify.annotations.NullMarked;
