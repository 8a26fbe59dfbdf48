/** Draws a run as one page of HTML, with no script and nothing to fetch. */
@NullMarked
package io.defcon.demo.page;

import org.jspecify.annotations.NullMarked;
