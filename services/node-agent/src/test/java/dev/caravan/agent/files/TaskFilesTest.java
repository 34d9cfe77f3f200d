package dev.caravan.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.driver.DriverType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskFilesTest {
    private static final byte[] TEXT = "text".getBytes(UTF_8);

    private AllocFolder folder;
    private TaskFiles files;
    private Path outside;

    @BeforeEach
    void makeFolders(@TempDir Path temporary) throws IOException {
        outside = Files.createDirectory(temporary.toRealPath().resolve("outside"));
        folder = new AllocFolder(outside.resolveSibling("one"));
        folder.create(List.of("web", "other"), false);
        files = new TaskFiles(folder.task("web"), DriverType.Isolation.OWN_ROOT);
    }

    @ParameterizedTest
    @CsvSource({
        "local/a/b.conf, web/local/a/b.conf",
        "/secrets/a/b, web/secrets/a/b",
        "/alloc/data/x, alloc/data/x",
        "../alloc/x, alloc/x",
        "/etc/app.conf, web/etc/app.conf"
    })
    void aPathMeansWhatTheTaskSees(String path, String where) throws IOException {
        files.replace(path, TEXT, 0640, Owner.AGENT);

        assertThat(folder.root().resolve(where)).hasContent("text");
        assertThat(OpenFolder.mode(Files.getPosixFilePermissions(folder.root().resolve(where))))
                .isEqualTo(0640);
        assertThat(files.read(path, 4)).contains(TEXT);
        assertThatThrownBy(() -> files.read(path, 3)).hasMessageContaining("larger than 3 bytes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"../../outside/x", "local/out/x", "local/out/new/x", "local/dangling", "../other/secrets/x", ".."
            })
    void nothingLeadsOut(String path) throws IOException {
        Files.createSymbolicLink(files.folder().local().resolve("out"), outside);
        Files.createSymbolicLink(files.folder().local().resolve("dangling"), outside.resolve("x"));

        assertThatThrownBy(() -> files.replace(path, TEXT, 0644, Owner.AGENT)).isInstanceOf(TaskFiles.Escape.class);
        assertThatThrownBy(() -> files.read(path, 4)).isInstanceOf(TaskFiles.Escape.class);
        assertThat(outside).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"NONE, web/alloc/x", "IMAGE, web/alloc/x", "OWN_ROOT, alloc/x"})
    void aRelativePathStartsInTheTasksFolder(DriverType.Isolation isolation, String where) throws IOException {
        assertThat(new TaskFiles(files.folder(), isolation).resolve("alloc/x"))
                .isEqualTo(folder.root().resolve(where));
    }

    @Test
    void aCommandGetsItsExecuteBitsUnlessItLiesOutside() throws IOException {
        Path foreign = Files.write(outside.resolve("tool"), TEXT);
        files.link("local/foreign", foreign);
        files.replace("local/own", TEXT, 0640, Owner.AGENT);

        files.permitCommand("foreign", "", Owner.AGENT);
        files.permitCommand("own", "", Owner.AGENT);

        assertThat(OpenFolder.mode(Files.getPosixFilePermissions(foreign)) & 0111)
                .isZero();
        assertThat(OpenFolder.mode(Files.getPosixFilePermissions(files.resolve("local/own"))))
                .isEqualTo(0750);
    }

    @Test
    void keptDataTravelsWithItsModesAndLinksAndNeverArrivesInPart() throws IOException {
        String deep = "local/" + "long-name/".repeat(15) + "tool";
        files.replace(deep, TEXT, 0750, Owner.AGENT);
        files.replace("secrets/key", TEXT, 0600, Owner.AGENT);
        files.link("/alloc/data/link", outside);
        Files.write(outside.resolve("private"), TEXT);
        var tar = new ByteArrayOutputStream();
        EphemeralDiskData.write(folder, tar);
        var next = new AllocFolder(Files.createDirectory(outside.resolveSibling("two")));

        EphemeralDiskData.read(new ByteArrayInputStream(tar.toByteArray()), next);

        assertThat(next.task("web").root().resolve(deep)).hasContent("text").isExecutable();
        assertThat(next.shared().resolve("data/link")).isSymbolicLink();
        assertThat(next.task("web").secrets()).doesNotExist();
        assertThat(tar.toString(UTF_8)).doesNotContain("private");
        var third = new AllocFolder(Files.createDirectory(outside.resolveSibling("three")));
        assertThatThrownBy(() -> EphemeralDiskData.read(new ByteArrayInputStream(new byte[0]), third))
                .hasMessageContaining("cut short");
    }
}
