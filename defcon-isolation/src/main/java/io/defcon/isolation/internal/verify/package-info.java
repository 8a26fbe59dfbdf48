/** Reads class files and decides whether they may run. Nothing here runs a unit's code. */
@NullMarked
package io.defcon.isolation.internal.verify;

import org.jspecify.annotations.NullMarked;
