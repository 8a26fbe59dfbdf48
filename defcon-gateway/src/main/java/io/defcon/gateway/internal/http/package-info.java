/** The server, its routes and the two kinds of stream connection. Only this package knows Jetty. */
@NullMarked
package io.defcon.gateway.internal.http;

import org.jspecify.annotations.NullMarked;
