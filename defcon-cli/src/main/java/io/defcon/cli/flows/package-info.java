/** Who could learn what. */
@NullMarked
package io.defcon.cli.flows;

import org.jspecify.annotations.NullMarked;
