package io.defcon.operating;

import io.defcon.testing.RuntimeTest;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs its tests on a simulation, one worker and three. */
@ParameterizedClass
@ValueSource(ints = {0, 1, 3})
abstract class OnEachRuntime extends RuntimeTest {
  @Parameter int workers;

  @Override
  protected int workers() {
    return workers;
  }
}
