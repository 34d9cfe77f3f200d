package dev.caravan.api.store;

import java.lang.System.Logger.Level;

/** The election decides what a replica does about the leader's lock. Two leaders for a moment only cause duplicates. */
public final class Election {
    /** A move is what the replica asks of the database. Each is answered with whether it now holds the lock. */
    public enum Move {
        BID,
        KEEP,
        RESIGN
    }

    private final Committer committer;
    private final System.Logger log;
    private volatile boolean holdsLock;

    public Election(Committer committer, System.Logger log) {
        this.committer = committer;
        this.log = log;
    }

    public boolean isLeading() {
        return holdsLock && !committer.isTooOld();
    }

    /** Called each second. It also has the replica catch up, since a notification or its round can be lost. */
    public Move next() {
        if (committer.isTooOld()) {
            return Move.RESIGN;
        }
        committer.expect(Long.MAX_VALUE);
        return holdsLock ? Move.KEEP : Move.BID;
    }

    /** @param holds false also when the connection was lost, and the lock with it */
    public void answered(boolean holds) {
        if (holds != holdsLock) {
            log.log(
                    Level.INFO,
                    holds ? "This replica now relays the outbox" : "This replica no longer relays the outbox");
        }
        holdsLock = holds;
    }
}
