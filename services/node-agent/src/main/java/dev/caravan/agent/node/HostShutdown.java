package dev.caravan.agent.node;

import dev.caravan.agent.alloc.Allocations;
import dev.caravan.agent.files.Disk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The host shutdown ends the node's tasks in order when the host asks for that. The host asks by making a file, which
 * reaches an agent in a container too, and outlasts one that dies meanwhile. The agent answers in {@code FILE.pid} as
 * it begins, and with {@code FILE.done}.
 */
final class HostShutdown {
    private static final System.Logger LOG = System.getLogger(HostShutdown.class.getName());
    private static final Duration LOOK = Duration.ofSeconds(1);

    private final ShutdownSettings settings;
    private final Allocations allocations;
    private final SelfDrain drain;

    HostShutdown(ShutdownSettings settings, Allocations allocations, SelfDrain drain) {
        this.settings = settings;
        this.allocations = allocations;
        this.drain = drain;
    }

    /** Looks for the request once. If it is there, this returns only when it has been taken back. */
    void check() throws IOException, InterruptedException {
        if (!Files.exists(settings.file())) {
            drain.end();
            Thread.sleep(LOOK);
            return;
        }
        answer("pid");
        LOG.log(Level.INFO, "The host is shutting down");
        if (settings.drain().isPresent()) {
            drain.run(settings.drain().get(), settings.timeout());
        }
        if (allocations.interruptAll(settings.timeout())) {
            LOG.log(Level.INFO, "All tasks have stopped");
        } else {
            LOG.log(Level.WARNING, "Some tasks had not stopped within caravan.node.shutdown-timeout, and were killed");
        }
        answer("done");
        while (Files.exists(settings.file())) {
            Thread.sleep(LOOK);
        }
        LOG.log(Level.INFO, "The host has not shut down after all, so its tasks start again");
        allocations.resume();
    }

    private void answer(String suffix) {
        Path file = Path.of(settings.file() + "." + suffix);
        try {
            Disk.replace(file, (ProcessHandle.current().pid() + "\n").getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot tell the host how far its shutdown is, in {0}: {1}", file, e);
        }
    }
}
