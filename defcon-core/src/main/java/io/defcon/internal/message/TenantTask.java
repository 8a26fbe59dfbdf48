package io.defcon.internal.message;

/** A tenant's item in a worker's queue. If the tenant has been moved since, it is sent after it. */
public interface TenantTask extends Runnable {
  TenantAccount tenant();
}
