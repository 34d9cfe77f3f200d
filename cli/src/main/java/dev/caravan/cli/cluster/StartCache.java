package dev.caravan.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;

/**
 * A start cache is the JDK's ahead-of-time cache of one part's classes. The part runs without it too.
 *
 * @param jar the part's main jar, whose folder holds all the others
 */
public record StartCache(Path file, Path jar) {
    /** The JDK checks only some of the jars, and would run old code. A cache from another JDK it passes over. */
    public boolean isCurrent() {
        try (Stream<Path> files = Files.walk(jar.resolveSibling("."), 3)) {
            FileTime made = Files.getLastModifiedTime(file);
            for (Path each : files.filter(it -> it.toString().endsWith(".jar")).toList()) {
                if (Files.getLastModifiedTime(each).compareTo(made) > 0) {
                    return false;
                }
            }
            return true;
        } catch (IOException absent) {
            return false;
        }
    }

    /** Puts in its place what a part that ran with {@link #recording} wrote as it exited. */
    public void keepRecorded() throws IOException {
        Files.move(partial(), file, StandardCopyOption.ATOMIC_MOVE);
    }

    List<String> using() {
        return isCurrent() ? List.of("-XX:AOTCache=" + file) : List.of();
    }

    List<String> recording() {
        return List.of("-XX:AOTCacheOutput=" + partial());
    }

    private Path partial() {
        return file.resolveSibling(
                file.getFileName() + "." + ProcessHandle.current().pid());
    }
}
