/** The JSON of requests, answers and stream messages, in the gateway's dialect. */
@NullMarked
package io.defcon.gateway.internal.json;

import org.jspecify.annotations.NullMarked;
