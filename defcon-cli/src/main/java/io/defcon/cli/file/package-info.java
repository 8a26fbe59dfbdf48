/** What a deployment file says. */
@NullMarked
package io.defcon.cli.file;

import org.jspecify.annotations.NullMarked;
