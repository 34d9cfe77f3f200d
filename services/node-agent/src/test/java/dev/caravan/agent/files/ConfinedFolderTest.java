package dev.caravan.agent.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.job.LogConfig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinedFolderTest {
    private AllocFolder folder;
    private ConfinedFolder confined;

    @BeforeEach
    void makeAllocation(@TempDir Path data) throws IOException {
        folder = new AllocFolder(data.resolve("ours"));
        folder.create(List.of("web"), false);
        Path local = folder.task("web").local();
        Files.writeString(data.resolve("outside"), "not ours");
        Files.writeString(local.resolve("page"), "for all");
        Files.writeString(folder.task("web").secrets().resolve("key"), "hush");
        Files.createSymbolicLink(local.resolve("to-page"), Path.of("page"));
        Files.createSymbolicLink(local.resolve("to-outside"), data.resolve("outside"));
        Files.createSymbolicLink(local.resolve("to-data"), data);
        Files.createSymbolicLink(local.resolve("to-secrets"), Path.of("../secrets"));
        confined = new ConfinedFolder(folder);
    }

    @Test
    void filesAndLinksWithinAreShown() throws IOException {
        assertThat(confined.list("/")).extracting(ConfinedFolder.Entry::name).containsExactly("alloc", "web");
        assertThat(confined.stat("").attributes().isDirectory()).isTrue();
        try (var file = confined.read("/web/local/to-page")) {
            assertThat(file.size()).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../outside",
                "../absent",
                "web/../../outside",
                "web/local/to-outside",
                "web/local/to-data/outside",
                "web/secrets",
                "web/secrets/key",
                "web/local/../secrets/key",
                "web/local/to-secrets/key"
            })
    void whatIsOutsideOrSecretIsRefused(String path) {
        assertThatThrownBy(() -> confined.read(path)).isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(() -> confined.stat(path)).isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(() -> confined.list(path)).isInstanceOf(AccessDeniedException.class);
    }

    @Test
    void aPipeIsNotOpened() throws Exception {
        new ProcessBuilder("mkfifo", folder.shared().resolve("pipe").toString())
                .start()
                .waitFor();

        assertThatThrownBy(() -> confined.read("alloc/pipe")).hasMessageContaining("not a regular file");
    }

    @Test
    void aLogIsNotWrittenThroughALink() throws IOException {
        Files.createSymbolicLink(
                folder.logs().resolve("web.stdout.0"), folder.root().resolveSibling("outside"));

        assertThatThrownBy(() -> new LogWriter(stdout(), new LogConfig(2, 1, false)))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aReaderFollowsAWriterAcrossRotationsAndCanStartNearTheEnd() throws IOException {
        var random = new Random(3);
        var written = new ByteArrayOutputStream();
        var followed = new ByteArrayOutputStream();
        var follower = new LogReader(stdout(), 0, false);
        try (var writer = new LogWriter(stdout(), new LogConfig(2, 1, false))) {
            while (written.size() < 4 << 20) {
                byte[] bytes = new byte[random.nextInt(300_000)];
                random.nextBytes(bytes);
                writer.write(ByteBuffer.wrap(bytes));
                written.write(bytes);
                followed.write(rest(follower));
            }
        }

        byte[] all = written.toByteArray();
        assertThat(Arrays.mismatch(followed.toByteArray(), all)).isEqualTo(-1);
        assertThat(stdout().sizes()).containsOnlyKeys(3L, 4L);
        assertThat(Arrays.mismatch(
                        rest(new LogReader(stdout(), 1 << 20, true)),
                        Arrays.copyOfRange(all, all.length - (1 << 20), all.length)))
                .isEqualTo(-1);
    }

    @Test
    void rotationKeepsLinesWholeHoweverTheyArrive() throws IOException {
        var random = new Random(5);
        var text = new StringBuilder();
        while (text.length() < 6 << 20) {
            text.repeat('x', random.nextInt(LogWriter.LONGEST_WHOLE_LINE)).append('\n');
        }
        var bytes = ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8));
        try (var writer = new LogWriter(stdout(), new LogConfig(10, 1, false))) {
            while (bytes.position() < bytes.capacity()) {
                writer.write(bytes.limit(Math.min(bytes.capacity(), bytes.position() + random.nextInt(100_000))));
            }
        }

        var kept = new StringBuilder();
        for (long index : stdout().sizes().keySet()) {
            try (var in = Channels.newInputStream(stdout().read(index))) {
                byte[] file = in.readAllBytes();
                assertThat(file.length).isLessThanOrEqualTo(1 << 20);
                assertThat(file[file.length - 1]).isEqualTo((byte) '\n');
                kept.append(new String(file, StandardCharsets.UTF_8));
            }
        }
        assertThat(kept.compareTo(text)).isZero();
    }

    private LogFiles stdout() {
        return new LogFiles(confined, "web", LogFiles.Output.STDOUT);
    }

    private static byte[] rest(LogReader reader) throws IOException {
        var bytes = new ByteArrayOutputStream();
        for (var frame = reader.next(); frame.isPresent(); frame = reader.next()) {
            bytes.write(frame.get().data());
        }
        return bytes.toByteArray();
    }
}
