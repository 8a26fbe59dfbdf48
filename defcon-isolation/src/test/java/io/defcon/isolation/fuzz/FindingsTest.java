package io.defcon.isolation.fuzz;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.isolation.internal.policy.Verdicts;
import org.junit.jupiter.api.Test;

/** Inputs that the fuzzers found faults with. */
class FindingsTest {
  @Test
  void aComplaintAboutAVerdictFileShowsItsControlCharactersAsEscapes() {
    assertThatThrownBy(
            () -> Verdicts.parse("file", "defcon-verdicts 1\njdk 17\nclass a.B\nallow x\u0001y"))
        .hasMessageStartingWith("file:4: 'x\\u0001y' is not a name");
  }
}
