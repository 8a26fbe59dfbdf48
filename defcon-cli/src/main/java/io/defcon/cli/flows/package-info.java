/** Works out who could learn what in a deployment. */
@NullMarked
package io.defcon.cli.flows;

import org.jspecify.annotations.NullMarked;
