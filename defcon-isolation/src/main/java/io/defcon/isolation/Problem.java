package io.defcon.isolation;

import java.util.Optional;

/**
 * One reason why code may not run. Its texts are safe to print. {@code toString} gives one line.
 */
public interface Problem {
  /** The class, jar or JDK that it is about. */
  String subject();

  /** The source file under its package's folders, if the class names one. */
  Optional<String> sourceFile();

  /** The line in that file, or 0. */
  int line();

  /** What is wrong. */
  String reason();

  /** What to do about it. */
  String remedy();
}
