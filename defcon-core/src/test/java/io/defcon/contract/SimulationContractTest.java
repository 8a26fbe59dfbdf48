package io.defcon.contract;

class SimulationContractTest extends RuntimeContract {}
