package dev.caravan.agent.files;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** An allocation folder holds {@code alloc/}, which the tasks share, and a folder for each task. */
public record AllocFolder(Path root) {
    private static final int OPEN_TO_ALL = 01777;

    public Path shared() {
        return root.resolve("alloc");
    }

    public Path logs() {
        return shared().resolve("logs");
    }

    public TaskFolder task(String name) {
        return new TaskFolder(this, name);
    }

    /** Returns whether a path in this folder is in some task's secrets. */
    public boolean isSecret(Path path) {
        Path inside = root.relativize(path);
        return inside.getNameCount() >= 2
                && !inside.startsWith("alloc")
                && inside.getName(1).toString().equals("secrets");
    }

    /**
     * Tasks may run as any user, so the inner folders are open to all and the outer one is the guard.
     *
     * @param passable whether another user must reach the inner folders by their paths on the host
     */
    public void create(List<String> tasks, boolean passable) throws IOException {
        make(root, passable ? 0711 : 0700);
        make(shared(), OPEN_TO_ALL);
        make(logs(), OPEN_TO_ALL);
        make(shared().resolve("data"), 0777);
        make(shared().resolve("tmp"), OPEN_TO_ALL);
        for (String name : tasks) {
            if (name.equals("alloc") || name.contains("/") || name.matches("\\.{0,2}")) {
                throw new IOException("\"" + name + "\" cannot be the name of a task's folder");
            }
            TaskFolder task = task(name);
            make(task.root(), OPEN_TO_ALL);
            make(task.local(), 0777);
            make(task.secrets(), 0777);
            make(task.root().resolve("tmp"), OPEN_TO_ALL);
        }
    }

    private static void make(Path folder, int mode) throws IOException {
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                throw e;
            }
        }
        Files.setAttribute(folder, "unix:mode", mode);
    }
}
