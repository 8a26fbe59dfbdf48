/** What the runtime and the sandbox know of each other. Exported to the sandbox alone. */
@NullMarked
package io.defcon.internal.sandbox;

import org.jspecify.annotations.NullMarked;
