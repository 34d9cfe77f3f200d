package dev.caravan.agent.alloc;

import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.agent.platform.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * This class keeps each task's {@code secrets/} in memory if the agent may mount, and wipes it when the allocation
 * ends.
 */
public record SecretFolders(Platform platform) {
    /** @param megabytes 0 for the usual 1 */
    public void open(TaskFolder task, int megabytes) throws IOException, InterruptedException {
        if (!Files.isDirectory(task.secrets(), LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("the secrets folder of task \"" + task.task() + "\" is gone");
        }
        if (Files.getAttribute(task.secrets(), "unix:dev").equals(Files.getAttribute(task.root(), "unix:dev"))) {
            platform.addMemoryFolder(task.secrets(), megabytes);
        }
    }

    /** No task of the allocation may be running. */
    public void wipe(AllocFolder folder) throws IOException, InterruptedException {
        if (!Files.isDirectory(folder.root())) {
            return;
        }
        for (Path each : Disk.list(folder.root(), "*")) {
            Path secrets = each.resolve("secrets");
            if (folder.isSecret(secrets)
                    && Files.isDirectory(each, LinkOption.NOFOLLOW_LINKS)
                    && Files.isDirectory(secrets, LinkOption.NOFOLLOW_LINKS)) {
                platform.removeMemoryFolder(secrets);
                for (Path left : Disk.list(secrets, "*")) {
                    Disk.deleteTree(left);
                }
            }
        }
    }
}
