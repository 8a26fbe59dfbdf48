/** The pair monitor's jar. */
@NullMarked
package io.defcon.demo.monitor;

import org.jspecify.annotations.NullMarked;
