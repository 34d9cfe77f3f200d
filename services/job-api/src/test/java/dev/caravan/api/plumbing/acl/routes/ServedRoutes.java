package dev.caravan.api.plumbing.acl.routes;

import dev.caravan.events.internal.InternalPaths;
import jakarta.ws.rs.HttpMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AnnotatedElement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what job-api serves: its resources by their annotations, and the routes that it, the runtime and the agents
 * behind it put on a Vert.x router by the paths in their sources.
 */
final class ServedRoutes {
    /**
     * @param method empty if it is not known
     * @param path with {@code x} for each variable
     */
    record Route(String method, String path) {}

    private static final Path ROOT = root();
    private static final Path API = ROOT.resolve("services/job-api/src/main/java");
    private static final Pattern ON_ROUTER =
            Pattern.compile("(?:router\\s*\\.\\w+\\(|\\(router, )\\s*(ViewPaths.ROOT \\+ )?\"(/[^\"]*)\"");

    private ServedRoutes() {}

    static List<Route> all() {
        Stream<Route> onRouters = Stream.of(
                        API,
                        ROOT.resolve("libs/runtime/src/main/java"),
                        ROOT.resolve("services/node-agent/src/main/java"))
                .flatMap(ServedRoutes::sources)
                .flatMap(file -> ON_ROUTER.matcher(read(file)).results())
                .map(found -> (found.group(1) == null ? "" : InternalPaths.ROOT) + found.group(2))
                .filter(path -> !path.endsWith("*"))
                .map(path -> new Route("", path.replaceAll(":\\w+", "x")));
        return Stream.concat(sources(API).flatMap(ServedRoutes::ofResource), onRouters)
                .toList();
    }

    private static Stream<Route> ofResource(Path source) {
        if (!read(source).contains("@Path(")) {
            return Stream.empty();
        }
        try {
            String name = API.relativize(source).toString().replace(".java", "").replace('/', '.');
            Class<?> resource = Class.forName(name, false, ServedRoutes.class.getClassLoader());
            return Arrays.stream(resource.getDeclaredMethods())
                    .flatMap(method -> Arrays.stream(method.getAnnotations())
                            .map(it -> it.annotationType().getAnnotation(HttpMethod.class))
                            .filter(Objects::nonNull)
                            .map(verb -> new Route(
                                    verb.value(), (path(resource) + path(method)).replaceAll("\\{[^}]*}", "x"))));
        } catch (ClassNotFoundException e) {
            throw new LinkageError(source.toString(), e);
        }
    }

    private static String path(AnnotatedElement element) {
        var path = element.getAnnotation(jakarta.ws.rs.Path.class);
        return path == null ? "" : "/" + path.value().replaceFirst("^/", "");
    }

    private static Stream<Path> sources(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(it -> it.toString().endsWith(".java")).toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path root() {
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(it -> Files.isDirectory(it.resolve("services/job-api")))
                .findFirst()
                .orElseThrow();
    }
}
