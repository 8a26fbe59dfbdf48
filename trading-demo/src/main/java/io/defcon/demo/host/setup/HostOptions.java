package io.defcon.demo.host.setup;

import io.defcon.Unit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a run has beyond the platform's own parties.
 *
 * @param isolation the level of the parties; the user's unit is never less than woven
 * @param nodes the processes, counting this one
 * @param kafka a broker's host and port, or null to start one
 * @param strategy the user's unit, if any
 * @param recorded whether to record the run for a report
 * @param log takes the units' log lines, from any thread
 * @param progress is told how many ticks have been sent, after each
 */
public record HostOptions(
    Isolation isolation,
    int nodes,
    @Nullable String kafka,
    @Nullable Class<? extends Unit> strategy,
    boolean recorded,
    Consumer<String> log,
    LongConsumer progress) {}
