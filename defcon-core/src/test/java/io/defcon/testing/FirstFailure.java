package io.defcon.testing;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Ends the JVM at the first test that fails, if {@code bin/evidence} asks for that. */
public final class FirstFailure implements TestExecutionListener {
  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.FAILED
        && Boolean.getBoolean("defcon.firstFailure")) {
      System.out.println("First failure: " + test.getUniqueId());
      Runtime.getRuntime().halt(1);
    }
  }
}
