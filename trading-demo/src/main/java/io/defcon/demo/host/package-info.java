/** Runs a trading day: the host deploys the parties, feeds the market, and keeps its own count. */
@NullMarked
package io.defcon.demo.host;

import org.jspecify.annotations.NullMarked;
