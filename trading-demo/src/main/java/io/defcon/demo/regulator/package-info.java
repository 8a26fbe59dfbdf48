/** The regulator's jar. */
@NullMarked
package io.defcon.demo.regulator;

import org.jspecify.annotations.NullMarked;
