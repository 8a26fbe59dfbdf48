/**
 * The filter language: its parser, and the conditions that match an event in three-valued logic.
 */
@NullMarked
package io.defcon.internal.filter;

import org.jspecify.annotations.NullMarked;
