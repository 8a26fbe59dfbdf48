/** The host's own count of the day, by which it checks the parties. */
@NullMarked
package io.defcon.demo.host.books;

import org.jspecify.annotations.NullMarked;
