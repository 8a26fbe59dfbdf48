package io.defcon.internal.dispatch;

/** A tenant's item in a worker's queue. If the tenant has been moved since, it is sent after it. */
interface Errand extends Runnable {
  TenantAccount tenant();
}
