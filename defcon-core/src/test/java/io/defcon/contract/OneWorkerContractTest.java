package io.defcon.contract;

class OneWorkerContractTest extends ThreadedContract {
  @Override
  protected int workers() {
    return 1;
  }
}
