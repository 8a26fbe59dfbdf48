/** The commands that check jars, and that run and review deployments. */
@NullMarked
package io.defcon.cli.command;

import org.jspecify.annotations.NullMarked;
