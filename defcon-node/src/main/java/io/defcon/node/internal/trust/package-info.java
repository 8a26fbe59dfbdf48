/**
 * What a node knows of its peers, of the global names of tags, and of who is trusted with which.
 */
@NullMarked
package io.defcon.node.internal.trust;

import org.jspecify.annotations.NullMarked;
