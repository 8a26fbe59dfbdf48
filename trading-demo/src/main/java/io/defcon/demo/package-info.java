/** The demo's command line. */
@NullMarked
package io.defcon.demo;

import org.jspecify.annotations.NullMarked;
