package io.defcon.process.internal.parent;

import java.io.IOException;

/** What a {@link UnitProxy} needs of its child JVM. */
interface ChildHandle {
  ChildConnection borrow() throws IOException;

  /** Takes a connection on which nothing is owed either way. */
  void giveBack(ChildConnection connection);

  /** Ends the JVM, and says why its units fail. */
  RuntimeException failure(IOException problem);

  /** Has the child say what it no longer needs, if that is due, and waits if it is overdue. */
  void sweepIfDue();

  /** The unit has ended. */
  void forget(long unit);
}
