/** What the exporter of defcon-remote needs from a runtime. It decides nothing about trust. */
@NullMarked
package io.defcon.internal.border;

import org.jspecify.annotations.NullMarked;
