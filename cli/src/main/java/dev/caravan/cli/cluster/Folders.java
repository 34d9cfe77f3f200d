package dev.caravan.cli.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** These functions delete and unmount the folders of a cluster. */
public final class Folders {
    private Folders() {}

    /** Deletes a folder, if it exists, with all that it holds. Links are not followed. */
    public static void delete(Path folder) throws IOException {
        unmountBelow(folder);
        if (Files.exists(folder)) {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    /** A killed agent leaves the secrets folders of its tasks mounted. */
    static void unmountBelow(Path folder) throws IOException {
        unmount(point -> point.startsWith(folder.toAbsolutePath() + "/"));
    }

    static void unmount(Predicate<String> isUnwanted) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/mounts"), StandardCharsets.ISO_8859_1)
                .reversed()) {
            byte[] escaped = line.split(" ", -1)[1].translateEscapes().getBytes(StandardCharsets.ISO_8859_1);
            String point = new String(escaped, StandardCharsets.UTF_8);
            if (isUnwanted.test(point)) {
                new ProcessBuilder("umount", "--lazy", point)
                        .inheritIO()
                        .start()
                        .onExit()
                        .join();
            }
        }
    }
}
