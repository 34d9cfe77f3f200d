package dev.caravan.agent.disk;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * This class measures folders with {@code du}. Unlike Java, that sees the blocks of a file, so a sparse file or a
 * second link to one is not held against its owner.
 */
public final class FolderUsage {
    /** Where inodes are short, a file counts as the block that it would take if it held anything. */
    public static final int BYTES_AN_INODE = 4096;

    private FolderUsage() {}

    /** Returns bytes for each of the folders that exists. Other file systems that are mounted inside do not count. */
    public static Map<Path, Long> bytes(List<Path> folders, DiskRoom.Resource resource) throws IOException {
        if (folders.isEmpty()) {
            return Map.of();
        }
        boolean inodes = resource == DiskRoom.Resource.INODES;
        var words = new ArrayList<>(List.of("du", "-sx", inodes ? "--inodes" : "-k"));
        folders.forEach(folder -> words.add(folder.toString()));
        // Files vanish under running tasks, so du's complaints and its exit status mean nothing here.
        Process du = new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader lines = du.inputReader(StandardCharsets.UTF_8)) {
            var sizes = new HashMap<Path, Long>();
            lines.lines()
                    .map(line -> line.split("\t", 2))
                    .forEach(line ->
                            sizes.put(Path.of(line[1]), Long.parseLong(line[0]) * (inodes ? BYTES_AN_INODE : 1024)));
            return Map.copyOf(sizes);
        } finally {
            du.destroy();
        }
    }
}
