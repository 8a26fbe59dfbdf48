/** What a node keeps in its folder from one start to the next. */
@NullMarked
package io.defcon.node.internal.state;

import org.jspecify.annotations.NullMarked;
