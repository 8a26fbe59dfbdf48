package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.Compartment;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The current instance's own clock, random numbers and console. The aspect calls this. */
public final class UnitServices implements Compartment.Keeper {
  private static final long UUID_VERSION_BITS = 0xF000L;
  private static final long UUID_VERSION_4 = 0x4000L;

  private @Nullable Random random;
  private @Nullable PrintStream console;
  private @Nullable Identities identities;

  private UnitServices() {}

  @Override
  public Collection<?> kept() {
    return identities == null ? List.of() : List.of(identities.interned);
  }

  /** The instance whose callback is running. Unit code must not run without one. */
  static Compartment current() {
    Compartment unit = Compartment.current();
    if (unit == null) {
      throw new IllegalStateException(
          "Sandboxed code runs only in its own unit's callbacks. Deploy it.");
    }
    return unit;
  }

  private static UnitServices own() {
    Compartment unit = current();
    if (unit.attachment == null) {
      unit.attachment = new UnitServices();
    }
    return (UnitServices) unit.attachment;
  }

  static Identities identities() {
    UnitServices own = own();
    if (own.identities == null) {
      own.identities = new Identities(nextSeed());
    }
    return own.identities;
  }

  private static long nextSeed() {
    Compartment unit = current();
    unit.reserveStack(); // The cipher is shared.
    return unit.nextSeed();
  }

  /** What stands in for the JDK's global sources of randomness. */
  public static Random random() {
    UnitServices own = own();
    if (own.random == null) {
      own.random = new Random(nextSeed());
    }
    return own.random;
  }

  /** A version 4 UUID, from the cipher because callers count on its being unguessable. */
  public static UUID randomUuid() {
    return new UUID(
        (nextSeed() & ~UUID_VERSION_BITS) | UUID_VERSION_4, (nextSeed() >>> 2) | Long.MIN_VALUE);
  }

  /** The unit's time. */
  public static Instant now() {
    return current().now();
  }

  /** What stands in for {@link System#nanoTime}. */
  public static long nanoTime() {
    return current().nanoTime();
  }

  /** The unit's clock in the default zone. */
  public static Clock clock() {
    return clock(ZoneId.systemDefault());
  }

  /** The unit's clock in a zone. */
  public static Clock clock(ZoneId zone) {
    return new UnitTime().withZone(zone);
  }

  /** A clock hashes its source, so this is no lambda. */
  private record UnitTime() implements InstantSource {
    @Override
    public Instant instant() {
      return now();
    }
  }

  /** What stands in for {@code System.out} and {@code System.err}. */
  public static PrintStream console() {
    UnitServices own = own();
    if (own.console == null) {
      own.console = new PrintStream(new UnitConsole(current()), false, StandardCharsets.UTF_8);
    }
    return own.console;
  }
}
