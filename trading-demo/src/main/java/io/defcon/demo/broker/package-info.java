/** The local broker's jar. */
@NullMarked
package io.defcon.demo.broker;

import org.jspecify.annotations.NullMarked;
