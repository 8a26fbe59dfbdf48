package io.defcon.contract;

class ThreeWorkersContractTest extends ThreadedContract {
  @Override
  protected int workers() {
    return 3;
  }
}
