/** Deploys the parties as the options say, and hears of their failures. */
@NullMarked
package io.defcon.demo.host.setup;

import org.jspecify.annotations.NullMarked;
