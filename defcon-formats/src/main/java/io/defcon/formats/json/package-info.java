/** Values as JSON. A module that uses this package brings Jackson's streaming core itself. */
@NullMarked
package io.defcon.formats.json;

import org.jspecify.annotations.NullMarked;
