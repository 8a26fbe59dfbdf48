package io.defcon.internal.dispatch;

/** Something that a worker does at a set time. */
public abstract class Alarm implements Runnable {
  long due;

  /** Its place among the alarms of one instant. */
  long serial;

  /** Runs on the worker, unless the runtime has begun to close. */
  @Override
  public abstract void run();
}
