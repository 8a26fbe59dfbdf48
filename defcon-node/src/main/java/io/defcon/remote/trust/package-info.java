/**
 * Keys, the global names of tags, and the certificates that say which node is trusted with which.
 */
@NullMarked
package io.defcon.remote.trust;

import org.jspecify.annotations.NullMarked;
