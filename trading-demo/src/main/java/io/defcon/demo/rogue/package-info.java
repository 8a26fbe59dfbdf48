/** The rogue trader's jar. */
@NullMarked
package io.defcon.demo.rogue;

import org.jspecify.annotations.NullMarked;
