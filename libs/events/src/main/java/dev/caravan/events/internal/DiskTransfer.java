package dev.caravan.events.internal;

/**
 * These constants say how an ephemeral disk travels: its new node asks job-api, which asks the node that has it. The
 * answer is a tar.
 */
public final class DiskTransfer {
    /** Below {@link InternalPaths#ROOT} at job-api and at an agent, followed by the id of the allocation that has the data. */
    public static final String PATH = "/disks/";

    /** With {@link #SECRET_HEADER}, it proves to job-api which node asks. */
    public static final String NODE_HEADER = "X-Caravan-Node";

    public static final String SECRET_HEADER = "X-Caravan-Node-Secret";

    /** The allocation's tasks have not all exited yet: ask again. */
    public static final int NOT_YET = 409;

    private DiskTransfer() {}
}
