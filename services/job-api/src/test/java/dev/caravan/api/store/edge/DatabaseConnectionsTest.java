package dev.caravan.api.store.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.config.edge.JobApiConfig;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseConnectionsTest {
    private record Settings(String url, String user, Optional<String> password, Optional<Path> caFile)
            implements JobApiConfig.Database {}

    @ParameterizedTest
    @CsvSource({
        "disable,     true,  disable,     false, false, false",
        "allow,       true,  allow,       false, false, false",
        "'',          false, prefer,      true,  false, false",
        "require,     false, require,     true,  false, false",
        "require,     true,  verify-ca,   true,  true,  false",
        "verify-ca,   true,  verify-ca,   true,  true,  false",
        "verify-full, true,  verify-full, true,  true,  true",
        "verify-full, false, verify-full, true,  true,  true"
    })
    void eachModeMeansWhatItDoesToLibpq(
            String mode, boolean caFile, String forJdbc, boolean tls, boolean chain, boolean name, @TempDir Path folder)
            throws IOException {
        Path authority = Files.createFile(folder.resolve("ca.pem"));
        var connections = connections(mode, Optional.of(authority).filter(_ -> caFile));
        var flyway = Flyway.configure();
        connections.customize(flyway);
        PgConnectOptions options = connections.options();

        assertThat(flyway.getUrl()).contains("sslmode=" + forJdbc + "&connectTimeout");
        assertThat(options.getSslMode()).isEqualTo(tls ? SslMode.REQUIRE : SslMode.DISABLE);
        assertThat(options.isTrustAll()).isEqualTo(!chain);
        assertThat(options.getTrustOptions() != null).isEqualTo(chain && caFile);
        assertThat(options.getHostnameVerificationAlgorithm()).isEqualTo(name ? "HTTPS" : "");
    }

    @Test
    void aServerThatTurnsTlsAwayNeverGetsAConnectionWithoutIfThatIsRequired() {
        var required = connections("require", Optional.empty());
        var preferred = connections("prefer", Optional.empty());

        required.turnedAway();
        preferred.turnedAway();

        assertThat(required.options().getSslMode()).isEqualTo(SslMode.REQUIRE);
        assertThat(preferred.options().getSslMode()).isEqualTo(SslMode.DISABLE);
    }

    @Test
    void anyPublicCertificateWouldPassVerifyCaWithoutAFileSoThatIsRefused() {
        assertThatThrownBy(() -> connections("verify-ca", Optional.empty())).hasMessageContaining("ca-file");
    }

    private static DatabaseConnections connections(String mode, Optional<Path> caFile) {
        String url = "postgresql://127.0.0.1:5432/caravan" + (mode.isEmpty() ? "" : "?sslmode=" + mode);
        return new DatabaseConnections(new Settings(url, "caravan", Optional.empty(), caFile));
    }
}
