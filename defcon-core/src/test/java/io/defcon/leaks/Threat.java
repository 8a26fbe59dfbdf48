package io.defcon.leaks;

/** What the inputs of a program's two runs differ in. */
enum Threat {
  /** Parts that are secret to the first tag. Those of the second are the same in both runs. */
  ONE_SECRET,
  /** Parts that are secret to either tag. */
  TWO_SECRETS,
  /** Parts that lack the endorsement. */
  FORGERY
}
