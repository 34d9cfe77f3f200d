package dev.caravan.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortsTest {
    private static final PartPort KAFKA = PartPort.main(Part.KAFKA);

    @Test
    void aPortIsRememberedUntilAnotherProgramTakesIt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("ports.properties");
        int first = new Ports(file, Map.of()).of(KAFKA);

        var later = new Ports(file, Map.of());
        later.forgetBusy();
        assertThat(later.of(KAFKA)).isEqualTo(first);

        try (var _ = new ServerSocket(first, 1, InetAddress.getLoopbackAddress())) {
            later.forgetBusy();
            assertThat(later.of(KAFKA)).isNotEqualTo(first);
        }
    }
}
