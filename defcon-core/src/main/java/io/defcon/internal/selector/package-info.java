/** The selector language: its parser, and conditions in three-valued logic. */
@NullMarked
package io.defcon.internal.selector;

import org.jspecify.annotations.NullMarked;
