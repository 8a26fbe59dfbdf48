/** Decides which units share a JVM, and compares such plans. */
@NullMarked
package io.defcon.cli.plan;

import org.jspecify.annotations.NullMarked;
