package dev.caravan.e2e.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.model.format.Default;
import dev.caravan.model.format.Format;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.Since;
import dev.caravan.model.json.Digest;
import dev.caravan.model.kind.Kind;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * This test holds every stored or sent type to the shape that {@code formats/} pins. With {@code -Dformats.write=true} it
 * first writes the file of the highest format, unless that has been released.
 */
class ShapesTest {
    private static final Path HOME = CaravanInstallation.current().home();
    private static final Path RELEASED = HOME.resolve("formats/released.sha256");

    /** A line that begins so takes back a line of an earlier format, whose data a migration has converted. */
    private static final String REMOVED = "- ";

    @Test
    void everyShapeIsAsItsFormatPinsIt() throws IOException {
        Shapes shapes = ofProject();
        assertThat(shapes.mistakes()).isEmpty();
        assertThat(shapes.formats())
                .as("no @Since may be above FormatLevel.HIGHEST")
                .allMatch(it -> it <= FormatLevel.HIGHEST);
        if (Boolean.getBoolean("formats.write")) {
            write(shapes);
        }
        var removed = new HashSet<String>();
        for (int format = FormatLevel.HIGHEST; format >= FormatLevel.FIRST; format--) {
            List<String> file = Files.readAllLines(file(format));
            Set<String> pinned = file.stream()
                    .filter(line -> !line.startsWith(REMOVED) && !removed.contains(line))
                    .collect(Collectors.toSet());
            assertThat(differences(pinned, shapes.addedBy(format)))
                    .as("format %d has changed; see \"Formats\" in docs/development.md", format)
                    .isEmpty();
            file.stream()
                    .filter(line -> line.startsWith(REMOVED))
                    .forEach(line -> removed.add(line.substring(REMOVED.length())));
        }
    }

    @Test
    void whatWasReleasedIsNeverEdited() throws IOException {
        assertThat(released()).containsKeys(file(FormatLevel.FIRST));
        for (var pinned : released().entrySet()) {
            assertThat(Digest.of(Files.readAllBytes(pinned.getKey())))
                    .as("%s is released; make the change in a new file", HOME.relativize(pinned.getKey()))
                    .isEqualTo(pinned.getValue());
        }
    }

    enum Colour {
        RED
    }

    @Format("thing")
    record Released(String name, int size, @Default("5s") Duration patience) {}

    @Format("thing")
    record Renamed(
            String name,
            int size,
            @Default("5s") Duration patience,
            @Since(2) List<Colour> colours) {}

    @Format("thing")
    record Broken(
            long size,
            @Default("6s") Duration patience,
            boolean unmarked,
            @Since(2) Colour colour) {}

    @Test
    void aRenameAndAMarkedAdditionLeaveTheEarlierFormatAlone() {
        assertThat(of(Renamed.class).addedBy(1)).isEqualTo(of(Released.class).addedBy(1));
        assertThat(of(Renamed.class).addedBy(2))
                .containsExactly("thing.Colours may be \"RED\"", "thing.Colours: list of enum");
        assertThat(of(Renamed.class).mistakes()).isEmpty();
    }

    @Test
    void anyOtherChangeShows() {
        assertThat(differences(of(Released.class).addedBy(1), of(Broken.class).addedBy(1)))
                .containsExactlyInAnyOrder(
                        "gone: thing.Name: string",
                        "gone: thing.Size: int32",
                        "gone: thing.Patience: nanoseconds = 5s",
                        "new: thing.Size: int64",
                        "new: thing.Patience: nanoseconds = 6s",
                        "new: thing.Unmarked: boolean");
        assertThat(of(Broken.class).mistakes())
                .singleElement()
                .asString()
                .startsWith("thing.Colour: older data lacks it");
    }

    private static Shapes of(Class<?> root) {
        return new Shapes(List.of(root), List.of());
    }

    private static List<String> differences(Set<String> pinned, Set<String> now) {
        return Stream.concat(
                        pinned.stream().filter(line -> !now.contains(line)).map(line -> "gone: " + line),
                        now.stream().filter(line -> !pinned.contains(line)).map(line -> "new: " + line))
                .toList();
    }

    private static void write(Shapes shapes) throws IOException {
        Path file = file(FormatLevel.HIGHEST);
        assertThat(released()).as("raise FormatLevel.HIGHEST first").doesNotContainKey(file);
        List<String> before = Files.exists(file) ? Files.readAllLines(file) : List.of();
        Files.write(
                file,
                Stream.concat(
                                before.stream().filter(line -> line.startsWith(REMOVED)),
                                shapes.addedBy(FormatLevel.HIGHEST).stream())
                        .toList());
    }

    private static Path file(int format) {
        return HOME.resolve("formats/" + format + ".shapes");
    }

    /** The file is in the form that sha256sum writes. */
    private static Map<Path, String> released() throws IOException {
        return Files.readAllLines(RELEASED).stream()
                .map(line -> line.split(" +", 2))
                .collect(Collectors.toMap(parts -> HOME.resolve(parts[1]), parts -> parts[0]));
    }

    private static Shapes ofProject() throws IOException {
        var compiled = new ArrayList<URL>();
        for (String group : List.of("libs", "services")) {
            try (Stream<Path> modules = Files.list(HOME.resolve(group))) {
                for (Path module : modules.filter(it -> Files.exists(it.resolve("pom.xml")))
                        .toList()) {
                    compiled.add(module.resolve("target/classes").toUri().toURL());
                }
            }
        }
        try (var loader = new URLClassLoader(compiled.toArray(URL[]::new), ShapesTest.class.getClassLoader())) {
            var roots = new ArrayList<Class<?>>();
            for (var found : new ClassFileImporter().importUrls(compiled)) {
                if (found.isAnnotatedWith(Format.class)) {
                    roots.add(loader.loadClass(found.getName()));
                }
            }
            return new Shapes(roots, Kind.all().toList());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
