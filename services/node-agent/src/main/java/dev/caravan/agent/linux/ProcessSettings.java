package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Capabilities;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Process settings say what the operator allows the drivers that run tasks as processes.
 *
 * @param javaHome the JVM for {@code java} tasks; without one, that on {@code PATH}, else the agent's own
 */
public record ProcessSettings(RawExec rawExec, Isolated exec, Isolated java, Optional<Path> javaHome) {
    /** The users and groups that no task may run as. */
    public record Denied(IdRanges uids, IdRanges gids) {}

    /** @param deniedVariables names, which may hold stars */
    public record RawExec(boolean enabled, Denied denied, List<String> deniedVariables) {}

    /**
     * @param allowHostModes whether a task may ask for the host's PID or IPC namespace where its own is the default
     * @param systemFolders the host's folders that a task sees, read-only
     * @param pidsLimit how many processes and threads a task may have; 0 for any number
     */
    public record Isolated(
            boolean ownPids,
            boolean ownIpc,
            boolean allowHostModes,
            Capabilities allowCaps,
            Denied denied,
            List<String> systemFolders,
            long pidsLimit) {
        public static final String SYSTEM_FOLDERS =
                "/bin,/etc,/lib,/lib32,/lib64,/run/resolvconf,/run/systemd/resolve,/sbin,/usr";
    }
}
