package dev.caravan.api.store;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/** The database's health is what a replica has lately seen of PostgreSQL. It logs each cause of failure once. */
public final class DatabaseHealth {
    /** A replica asks something each second, so this long without an answer is not the slowness of one statement. */
    private static final Duration SILENCE = Duration.ofSeconds(5);
    /** Reads succeed between the writes that a full disk refuses, so one success does not end a failure. */
    private static final Duration RECOVERY = Duration.ofSeconds(5);

    private final LongSupplier nanoTime;
    private final System.Logger log;
    private final Set<String> logged = new HashSet<>();
    private long lastAnswer;
    private long lastFailure;
    private boolean timedOut;
    private boolean diskFull;

    public DatabaseHealth(LongSupplier nanoTime, System.Logger log) {
        this.nanoTime = nanoTime;
        this.log = log;
        lastAnswer = nanoTime.getAsLong();
    }

    public synchronized void succeeded() {
        lastAnswer = nanoTime.getAsLong();
        timedOut = false;
        if (!logged.isEmpty() && !diskFull && lastAnswer - lastFailure >= RECOVERY.toNanos()) {
            logged.clear();
            log.log(Level.INFO, "PostgreSQL works again");
        }
    }

    /** Returns what the caller is to be told. */
    public synchronized Unavailable failed(DatabaseFault fault) {
        lastFailure = nanoTime.getAsLong();
        timedOut = fault.equals(DatabaseFault.silence());
        lastAnswer = timedOut ? lastAnswer : lastFailure;
        diskFull |= fault.isDiskFull();
        // A message may name another file each time.
        if (logged.add(fault.sqlState().isEmpty() ? fault.message() : fault.sqlState())) {
            log.log(Level.WARNING, fault.text());
        }
        return Unavailable.database(fault);
    }

    /** Whether a request would only wait for its timeout, and so should fail at once. */
    public synchronized boolean isSilent() {
        return timedOut && nanoTime.getAsLong() - lastAnswer >= SILENCE.toNanos();
    }

    /** Whether a write has found the disk full, and none has shown since that there is room. */
    public synchronized boolean wasDiskFull() {
        return diskFull;
    }

    public synchronized void foundRoom() {
        diskFull = false;
    }
}
