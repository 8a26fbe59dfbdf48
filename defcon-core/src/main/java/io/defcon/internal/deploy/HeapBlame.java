package io.defcon.internal.deploy;

import io.defcon.host.UnitInfo;
import io.defcon.internal.report.ListenerNotifier;
import io.defcon.internal.report.UnitIdentity;
import io.defcon.internal.watchdog.HeapWatch;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Names the family that has most likely filled the heap. On the watchdog's thread. */
final class HeapBlame implements HeapWatch.Observer {
  /** A family that keeps under one part in this many of the heap is not the cause. */
  private static final int LEAST_SHARE = 16;

  private final DeploymentRegistry registry;
  private final ListenerNotifier notifier;

  /** What each had allocated when the heap was first found half full. */
  private final Map<DeployedFamily, Long> allocatedBefore = new WeakHashMap<>();

  private List<DeployedFamily> suspects = List.of();

  HeapBlame(DeploymentRegistry registry, ListenerNotifier notifier) {
    this.registry = registry;
    this.notifier = notifier;
  }

  @Override
  public void collected(long heapBytes) {
    boolean crowded = heapBytes > Runtime.getRuntime().maxMemory() / 2;
    for (DeployedFamily family : registry.members()) {
      if (crowded) {
        allocatedBefore.putIfAbsent(family, family.tenant.allocatedBytes());
      }
      family.sampled(heapBytes, false);
    }
  }

  @Override
  public void alarm() {
    suspects = registry.members();
    suspects.forEach(family -> family.memory.request());
  }

  @Override
  public boolean isReady() {
    return suspects.stream().allMatch(family -> family.memory.isCurrent());
  }

  @Override
  public void verdict() {
    judge(suspects);
    suspects = List.of();
  }

  private void judge(List<DeployedFamily> all) {
    if (all.stream().anyMatch(DeployedFamily::hasFailedForMemory)) {
      return; // That has made room, and the host has been told.
    }
    DeployedFamily keeper = most(all, family -> family.memory.bytes());
    DeployedFamily allocator = most(all, this::allocatedLately);
    if (keeper == null || allocator == null) {
      tell(UnitIdentity.unlabelled("runtime"), "No unit is deployed.");
    } else if (keeper.memory.bytes() >= Runtime.getRuntime().maxMemory() / LEAST_SHARE) {
      tell(keeper.root().info(), "It keeps most, about " + (keeper.memory.bytes() >> 20) + " MiB.");
    } else {
      tell(
          allocator.root().info(),
          "No unit can be seen to keep much, so it may be the host. This one has allocated most of late, about "
              + (allocatedLately(allocator) >> 20)
              + " MiB.");
    }
  }

  private long allocatedLately(DeployedFamily family) {
    return family.tenant.allocatedBytes() - allocatedBefore.getOrDefault(family, 0L);
  }

  private static @Nullable DeployedFamily most(
      List<DeployedFamily> all, ToLongFunction<DeployedFamily> size) {
    return all.stream().max(Comparator.comparingLong(size)).orElse(null);
  }

  private void tell(UnitInfo likeliest, String evidence) {
    notifier.tell(listener -> listener.onHeapFull(likeliest, evidence));
  }
}
