package com.acme;

import io.defcon.Filter;
import io.defcon.Unit;
import io.defcon.UnitContext;
import java.util.HashMap;
import java.util.Map;

/**
 * The one unit that may speak in public of patients' data, and so the one to review. Each reading
 * goes into at most one mean, so that two means cannot be subtracted to find it.
 */
public class Aggregator implements Unit {
  private final Map<String, Map<String, Long>> wards = new HashMap<>();

  @Override
  public void start(UnitContext context) {
    int least = context.config("least-patients", Integer.class);
    context.subscribe(
        Filter.eq("type", "reading"),
        reading -> {
          String ward = reading.getString("ward");
          Map<String, Long> pulses = wards.computeIfAbsent(ward, key -> new HashMap<>());
          pulses.put(reading.getString("patient"), reading.getLong("pulse"));
          if (pulses.size() == least) {
            long sum = pulses.values().stream().mapToLong(Long::longValue).sum();
            pulses.clear();
            context.publish(
                context.createEvent().addPart("ward", ward).addPart("meanPulse", sum / least));
          }
        });
  }
}
