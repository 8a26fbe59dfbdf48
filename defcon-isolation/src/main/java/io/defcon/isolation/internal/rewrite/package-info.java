/** Changes verified classes so that each unit gets its own state, and checks the result. */
@NullMarked
package io.defcon.isolation.internal.rewrite;

import org.jspecify.annotations.NullMarked;
