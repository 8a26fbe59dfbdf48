/** YAML as a tree that knows its lines. */
@NullMarked
package io.defcon.cli.yaml;

import org.jspecify.annotations.NullMarked;
