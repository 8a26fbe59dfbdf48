/**
 * What the host sees: the runtime, its ports and its reports. Sandboxed code may use none of it.
 */
@NullMarked
package io.defcon.host;

import org.jspecify.annotations.NullMarked;
