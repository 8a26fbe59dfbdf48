/** Records what the report shows of a day. */
@NullMarked
package io.defcon.demo.host.recording;

import org.jspecify.annotations.NullMarked;
