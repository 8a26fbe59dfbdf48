package io.defcon.testing;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs its tests on a simulation, one worker and three. */
@ParameterizedClass
@ValueSource(ints = {0, 1, 3})
public abstract class OnEachRuntime extends RuntimeTest {
  @Parameter protected int workers;

  @Override
  protected int workers() {
    return workers;
  }
}
