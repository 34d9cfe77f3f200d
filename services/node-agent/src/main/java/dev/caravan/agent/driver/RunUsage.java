package dev.caravan.agent.driver;

import java.time.Duration;

/** Run usage is the memory that a run uses now, and the processor time that it has used so far. */
public record RunUsage(long residentBytes, Duration userTime, Duration systemTime) {
    public static final RunUsage NONE = new RunUsage(0, Duration.ZERO, Duration.ZERO);

    /** The memory in use now, and the processor time used since then. */
    public RunUsage since(RunUsage earlier) {
        return new RunUsage(residentBytes, userTime.minus(earlier.userTime), systemTime.minus(earlier.systemTime));
    }

    public RunUsage plus(RunUsage other) {
        return new RunUsage(
                residentBytes + other.residentBytes, userTime.plus(other.userTime), systemTime.plus(other.systemTime));
    }
}
