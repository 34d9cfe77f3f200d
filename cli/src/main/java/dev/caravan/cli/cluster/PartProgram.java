package dev.caravan.cli.cluster;

import java.io.IOException;
import java.util.List;

/** A part program says how one part is run, and when it is ready. */
interface PartProgram {
    List<PartPort> ports();

    /** Prepares whatever the part needs on disk, and returns the command that runs it in the foreground. */
    List<String> prepare() throws IOException, InterruptedException;

    /** @param log what the part has logged since this start */
    boolean isReady(String log);

    /** Whether an exit with this log is cured by starting again. */
    default boolean mayRetry(String log) {
        return false;
    }

    /** The signal on which it stops promptly and cleanly. */
    default String stopSignal() {
        return "TERM";
    }
}
