/**
 * What goes with the sandbox's copies of the JDK's hash tables. These classes are defined beside
 * the copies, and wherever one of them names a hash table it then means the copy.
 */
@NullMarked
package io.defcon.isolation.tables;

import org.jspecify.annotations.NullMarked;
