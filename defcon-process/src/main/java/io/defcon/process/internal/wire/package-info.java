/** What a parent and its child JVM say to each other. See docs/wire-format.md. */
@NullMarked
package io.defcon.process.internal.wire;

import org.jspecify.annotations.NullMarked;
