package dev.caravan.e2e.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.e2e.lab.Lab;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The download of Consul, from a folder laid out as HashiCorp's releases are. */
class InstallConsulTest {
    private static final String ARCHIVE =
            "consul_9.9.9_linux_" + (System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64") + ".zip";

    @TempDir
    Path folder;

    private Path release;

    @BeforeEach
    void publish() throws Exception {
        release = Files.createDirectories(folder.resolve("releases/9.9.9"));
        try (var zip = new ZipOutputStream(Files.newOutputStream(release.resolve(ARCHIVE)))) {
            zip.putNextEntry(new ZipEntry("consul"));
            zip.write("the program".getBytes(StandardCharsets.UTF_8));
        }
        byte[] sum = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(release.resolve(ARCHIVE)));
        Files.writeString(
                release.resolve("consul_9.9.9_SHA256SUMS"),
                "0".repeat(64) + "  consul_9.9.9_windows_386.zip\n"
                        + HexFormat.of().formatHex(sum) + "  " + ARCHIVE + "\n");
    }

    @Test
    void installsOnceAndThenNeedsNoDownload() throws Exception {
        assertThat(install()).isZero();
        assertThat(folder.resolve("cache/caravan/consul/bin/consul"))
                .isExecutable()
                .hasContent("the program");

        Files.delete(release.resolve(ARCHIVE));
        assertThat(install()).isZero();
    }

    @Test
    void refusesAnArchiveThatDoesNotMatchItsChecksum() throws Exception {
        Files.writeString(release.resolve(ARCHIVE), "more", StandardOpenOption.APPEND);

        assertThat(install()).isOne();
        assertThat(folder.resolve("output")).content().contains("does not match its published checksum");
        assertThat(folder.resolve("cache/caravan/consul/bin")).isEmptyDirectory();
    }

    private int install() throws IOException, InterruptedException {
        // Stand-ins that fail, so that the script goes on to the download.
        Path tools = Files.createDirectories(folder.resolve("tools"));
        for (String tool : List.of("micromamba", "conda")) {
            assertThat(Files.writeString(tools.resolve(tool), "#!/bin/sh\nexit 1\n")
                            .toFile()
                            .setExecutable(true))
                    .isTrue();
        }
        assumeTrue(
                Lab.MUST_RUN_ALL
                        || new ProcessBuilder("/bin/sh", "-c", "command -v curl")
                                        .start()
                                        .waitFor()
                                == 0,
                "curl is not installed");

        var builder = new ProcessBuilder(CaravanInstallation.current().home() + "/infra/install-consul")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        Map<String, String> environment = builder.environment();
        environment.put(
                "PATH",
                String.join(
                        File.pathSeparator,
                        tools.toString(),
                        System.getProperty("java.home") + "/bin",
                        System.getenv("PATH")));
        environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        environment.put("CARAVAN_CONSUL_RELEASES", "file://" + folder.resolve("releases"));
        environment.put("CARAVAN_CONSUL_VERSION", "9.9.9");
        return builder.start().waitFor();
    }
}
