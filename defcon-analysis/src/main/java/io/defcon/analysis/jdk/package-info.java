/** What can be learnt of the running JDK: its classes, its code and its objects. */
@NullMarked
package io.defcon.analysis.jdk;

import org.jspecify.annotations.NullMarked;
