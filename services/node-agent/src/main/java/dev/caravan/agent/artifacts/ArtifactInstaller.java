package dev.caravan.agent.artifacts;

import dev.caravan.agent.files.OpenFolder;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An artifact installer moves a download to where the task wants it, among the files that are there already. */
record ArtifactInstaller(TaskFiles files, String destination, Owner owner) {
    /** With {@code mode = "file"}, the destination is the file's own path. */
    void asFile(Path tree) throws IOException {
        List<Path> found = entries(tree).stream()
                .filter(each -> !Files.isDirectory(each, LinkOption.NOFOLLOW_LINKS))
                .toList();
        if (found.size() != 1 || Files.isSymbolicLink(found.getFirst())) {
            throw ArtifactFailure.permanent("mode \"file\" needs one file, and it holds " + found.size() + " entries");
        }
        put(found.getFirst(), destination);
    }

    /** A link may lead anywhere, as one that the task makes may. The agent follows none out of the allocation's folder. */
    void asFolder(Path tree) throws IOException {
        Path top = Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS) ? tree : tree.resolveSibling("");
        for (Path each : entries(tree)) {
            String path = destination + "/" + top.relativize(each);
            if (Files.isSymbolicLink(each)) {
                files.link(path, Files.readSymbolicLink(each));
            } else if (Files.isDirectory(each)) {
                files.makeFolder(path, owner);
            } else {
                put(each, path);
            }
        }
    }

    private void put(Path file, String path) throws IOException {
        files.moveIn(file, path, OpenFolder.mode(Files.getPosixFilePermissions(file)), owner);
    }

    /** Each folder comes before what it holds. */
    private static List<Path> entries(Path tree) throws IOException {
        try (Stream<Path> walk = Files.walk(tree)) {
            return walk.toList();
        }
    }
}
