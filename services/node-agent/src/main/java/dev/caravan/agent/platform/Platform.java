package dev.caravan.agent.platform;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A platform is all that the agent needs of its operating system, apart from its drivers. */
public interface Platform extends AutoCloseable {

    Machine machine();

    /** The interface of the default route. */
    Optional<String> defaultInterface();

    MachineLoad load();

    boolean canMakeNetworks();

    /** Makes a network namespace that lasts, at {@code path}, until it is removed or the machine restarts. */
    void addNetworkNamespace(Path path) throws IOException, InterruptedException;

    boolean isNetworkNamespace(Path path);

    void removeNetworkNamespace(Path path) throws IOException, InterruptedException;

    /**
     * Puts a folder in memory, open to all users and with nothing executable, unless it is there already. It stays
     * on disk if the agent may not mount.
     */
    void addMemoryFolder(Path folder, long megabytes) throws IOException, InterruptedException;

    /** Its files are lost. Does nothing to a folder that is not in memory. */
    void removeMemoryFolder(Path folder) throws IOException, InterruptedException;

    /** Makes the memory that tasks have reserved safe from reclaim. Call it every few seconds. */
    void protectReservedMemory() throws IOException;

    /** Nothing if the agent may not mount. */
    Optional<BindMounts> bindMounts();

    /** Tasks go on. */
    @Override
    void close() throws IOException;
}
