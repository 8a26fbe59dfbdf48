/** What the exporter of defcon-remote needs from a runtime. It decides nothing about trust. */
@NullMarked
package io.defcon.internal.transfer;

import org.jspecify.annotations.NullMarked;
