/** Keys and certificates in PEM files, and an authority that issues them for development. */
@NullMarked
package io.defcon.gateway.tls;

import org.jspecify.annotations.NullMarked;
