/** Whether a run has failed or lost events, and when it stops. */
@NullMarked
package io.defcon.cli.run.status;

import org.jspecify.annotations.NullMarked;
