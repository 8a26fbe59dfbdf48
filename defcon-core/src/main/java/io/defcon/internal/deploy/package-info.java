/** Deployments: starting, restarting, replacing and ending them, and their limit on memory. */
@NullMarked
package io.defcon.internal.deploy;

import org.jspecify.annotations.NullMarked;
