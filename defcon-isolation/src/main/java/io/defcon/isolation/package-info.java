/** Loads other people's code so that it can talk only through labelled events. */
@NullMarked
package io.defcon.isolation;

import org.jspecify.annotations.NullMarked;
