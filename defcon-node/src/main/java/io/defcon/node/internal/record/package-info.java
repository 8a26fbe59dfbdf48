/** A record's contents as bytes, before sealing and after opening. See docs/node-protocol.md. */
@NullMarked
package io.defcon.node.internal.record;

import org.jspecify.annotations.NullMarked;
