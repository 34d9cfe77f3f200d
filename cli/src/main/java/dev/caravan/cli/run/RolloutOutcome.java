package dev.caravan.cli.run;

/** A rollout outcome says how a rollout ended, and with which exit status. */
public enum RolloutOutcome {
    SUCCEEDED(0),
    FAILED(1),
    UNPLACED(2);

    private final int exitStatus;

    RolloutOutcome(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    public int exitStatus() {
        return exitStatus;
    }
}
