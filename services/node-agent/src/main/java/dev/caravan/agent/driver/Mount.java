package dev.caravan.agent.driver;

import java.nio.file.Path;

/**
 * A mount is a path of the host that the operator has offered, and where a task sees it.
 *
 * @param target made absolute, and without {@code ..}
 * @param selinuxLabel {@code z}, {@code Z} or empty
 */
public record Mount(Path source, String target, boolean readOnly, Propagation propagation, String selinuxLabel) {
    /** Which side sees the mounts that the other makes later. */
    public enum Propagation {
        PRIVATE,
        HOST_TO_TASK,
        BIDIRECTIONAL;

        /** Reads a job's {@code propagation_mode}. */
        public static Propagation named(String mode) throws StartFailure {
            return switch (mode) {
                case "", "private" -> PRIVATE;
                case "host-to-task" -> HOST_TO_TASK;
                case "bidirectional" -> BIDIRECTIONAL;
                default ->
                    throw StartFailure.permanent(
                            "propagation_mode \"" + mode + "\" is not private, host-to-task or bidirectional");
            };
        }
    }

    public Mount {
        target = Path.of("/", target).normalize().toString();
    }
}
