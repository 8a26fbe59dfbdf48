/** The gateway under load, beside a bare Jetty handler. */
@NullMarked
package io.defcon.benchmarks.web;

import org.jspecify.annotations.NullMarked;
