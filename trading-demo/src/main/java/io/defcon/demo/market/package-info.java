/** Where ticks come from: files, or a seeded generator. */
@NullMarked
package io.defcon.demo.market;

import org.jspecify.annotations.NullMarked;
