/** The commands for the keys, certificates and tokens of nodes and gateways. */
@NullMarked
package io.defcon.cli.command.credentials;

import org.jspecify.annotations.NullMarked;
