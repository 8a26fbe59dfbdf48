/** Pull units, which take events from a mailbox on a thread of their own. */
@NullMarked
package io.defcon.internal.pull;

import org.jspecify.annotations.NullMarked;
