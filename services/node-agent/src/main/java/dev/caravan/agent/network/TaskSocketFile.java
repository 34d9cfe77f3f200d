package dev.caravan.agent.network;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/**
 * A task's socket file is held by a descriptor while it is dialled. So its path may be of any length, and a link that the
 * task puts in its place leads nowhere.
 */
public final class TaskSocketFile implements AutoCloseable {
    private final int descriptor;

    public TaskSocketFile(Path file) throws IOException {
        descriptor = Libc.pin(file);
    }

    public UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of("/proc/self/fd/" + descriptor);
    }

    @Override
    public void close() throws IOException {
        Libc.close(descriptor);
    }
}
