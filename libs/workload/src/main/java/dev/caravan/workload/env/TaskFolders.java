package dev.caravan.workload.env;

/** Task folders are the paths as a task sees them: {@code /alloc} in a root of its own, else a path of the host. */
public record TaskFolders(String alloc, String local, String secrets) {
    public static final TaskFolders ISOLATED = new TaskFolders("/alloc", "/local", "/secrets");
}
