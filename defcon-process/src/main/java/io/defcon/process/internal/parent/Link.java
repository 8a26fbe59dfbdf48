package io.defcon.process.internal.parent;

import java.io.IOException;

/** What a {@link Proxy} needs of its child JVM. */
interface Link {
  Line borrow() throws IOException;

  /** Takes a line on which nothing is owed either way. */
  void giveBack(Line line);

  /** Ends the JVM, and says why its units fail. */
  RuntimeException failure(IOException problem);

  /** Has the child say what it no longer needs, if that is due, and waits if it is overdue. */
  void keepUp();

  /** The unit has ended. */
  void forget(long unit);
}
