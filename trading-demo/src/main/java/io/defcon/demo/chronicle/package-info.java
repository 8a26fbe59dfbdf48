/** What a run looked like, as data of bounded size. */
@NullMarked
package io.defcon.demo.chronicle;

import org.jspecify.annotations.NullMarked;
