/**
 * The contents of specs and options. The type parameters stand for API types, which depend on this
 * package.
 */
@NullMarked
package io.defcon.internal.apidata;

import org.jspecify.annotations.NullMarked;
