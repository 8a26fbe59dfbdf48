package com.acme.host;

import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.remote.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Runs the unit of the first example, whose jar is the argument, in a child JVM. */
public final class Walled {
  private Walled() {}

  public static void main(String[] args) throws IOException {
    try (UnitJar jar = Sandbox.create().load(Path.of(args[0]));
        Defcon defcon = Defcon.builder().build()) {
      ChildJvm child = ChildJvm.builder("acme").heapMib(64).build();
      UnitSpec spec =
          UnitSpec.of(jar.unitClass("com.acme.Bargains"))
              .config("limit", 14)
              .onFailure(FailurePolicy.restart(Duration.ofSeconds(1), Duration.ofMinutes(1)));
      defcon.deploy("bargains", child.place(spec));

      Port port = defcon.openPort("desk", Label.PUBLIC);
      port.subscribe(Filter.exists("buy"), System.out::println);
      port.publish(
          port.createEvent().addPart("type", "tick").addPart("symbol", "BAC").addPart("price", 13));
    }
  }
}
