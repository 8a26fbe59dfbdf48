/**
 * What all parties agree on: the records and enums that the host shares, and the names in events.
 */
@NullMarked
package io.defcon.demo.shared;

import org.jspecify.annotations.NullMarked;
