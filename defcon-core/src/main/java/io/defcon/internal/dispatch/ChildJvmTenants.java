package io.defcon.internal.dispatch;

import io.defcon.Label;
import io.defcon.Limit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The deployments of one child JVM, which fall behind together. Thread-safe. */
final class ChildJvmTenants implements Tenant.Members {
  private final Set<Tenant> tenants = ConcurrentHashMap.newKeySet();

  void set(Tenant tenant, boolean present) {
    if (present) {
      tenants.add(tenant);
    } else {
      tenants.remove(tenant);
    }
  }

  @Override
  public void movedTo(Worker worker) {
    throw new IllegalStateException("A child JVM keeps its worker.");
  }

  @Override
  public boolean maySee(Label part) {
    for (Tenant tenant : tenants) {
      Tenant.Members members = tenant.members();
      if (members != null && members.maySee(part)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void limitReached(Limit limit, String effect) {
    tenants.forEach(tenant -> tenant.limitReached(limit, effect));
  }

  @Override
  public void lost(long events, String why) {
    tenants.stream().findFirst().ifPresent(first -> first.lost(events, why));
  }

  @Override
  public void fail(Limit limit, String reason) {
    tenants.forEach(tenant -> tenant.fail(limit, reason));
  }

  /** Failing the others would not help while an essential one is behind. */
  @Override
  public boolean isEssential() {
    return tenants.stream().anyMatch(tenant -> tenant.essential);
  }
}
