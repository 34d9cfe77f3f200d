package dev.caravan.api;

import dev.caravan.api.plumbing.operations.Operation;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.api.plumbing.operations.edge.DeclaredOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** This class finds every operation that job-api's main classes declare, without starting Quarkus. */
public final class Declared {
    public static final Path ROOT = Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
            .filter(it -> Files.isDirectory(it.resolve("services/job-api")))
            .findFirst()
            .orElseThrow();
    private static final Path API = ROOT.resolve("services/job-api/src/main/java");

    public static final OperationTable OPERATIONS =
            DeclaredOperations.in(sources(API).map(Declared::load));

    private Declared() {}

    public static Stream<Path> sources(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(it -> it.getFileName().toString().matches("\\w+\\.java")).toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the operation's method and path, with {@code x} for each variable. */
    public static String example(Operation operation) {
        return operation.method() + " " + examplePath(operation);
    }

    public static String examplePath(Operation operation) {
        return operation.path().replaceAll("\\{[^}]*}|\\*", "x");
    }

    private static Class<?> load(Path source) {
        String name = API.relativize(source).toString().replace(".java", "").replace('/', '.');
        try {
            return Class.forName(name, false, Declared.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new LinkageError(name, e);
        }
    }
}
