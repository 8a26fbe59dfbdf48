/** Decides which units share a JVM. */
@NullMarked
package io.defcon.cli.plan;

import org.jspecify.annotations.NullMarked;
