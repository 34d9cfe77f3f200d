package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static dev.caravan.e2e.lab.PostgresAdmin.DATABASE;
import static dev.caravan.e2e.lab.PostgresAdmin.PASSWORD;
import static dev.caravan.e2e.lab.PostgresAdmin.ROLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.e2e.lab.PostgresAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * job-api names each way in which PostgreSQL fails, and recovers from it. It has an ordinary role here, and
 * {@code sslmode=require} towards a server whose certificate nobody vouches for.
 */
class PostgresFaultsTest {
    private static final String DISCONNECT =
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '" + ROLE + "'";
    private static final OwnCluster OWN = new OwnCluster("postgres-faults");
    private static final LocalCluster CLUSTER = OWN.cluster();
    private static final PostgresAdmin ADMIN = new PostgresAdmin(CLUSTER);

    private final Http api = new Http(CLUSTER.url(Part.JOB_API));

    @BeforeAll
    static void start() throws Exception {
        CLUSTER.start(Part.POSTGRES);
        CLUSTER.configure(Part.JOB_API, ADMIN.ordinaryRole("?sslmode=require"));
        CLUSTER.stop(Part.POSTGRES);
        Path data = CLUSTER.spec().data(Part.POSTGRES);
        String certify = "openssl req -x509 -days 2 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256"
                + " -subj /CN=stranger -keyout server.key -out server.crt";
        assertThat(new ProcessBuilder(certify.split(" ", -1))
                        .directory(data.toFile())
                        .start()
                        .waitFor())
                .isZero();
        Files.setAttribute(data.resolve("server.key"), "unix:uid", Files.getAttribute(data, "unix:uid"));
        Files.writeString(data.resolve("postgresql.conf"), "ssl = on\n", StandardOpenOption.APPEND);
        Files.writeString(data.resolve("pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
        CLUSTER.start(Part.POSTGRES, Part.JOB_API);
    }

    @AfterAll
    static void stop() {
        OWN.close();
    }

    @Test
    void aMissingRight() throws Exception {
        ADMIN.execute(DATABASE, "REVOKE INSERT ON outbox FROM " + ROLE);
        assertToldUntil(
                "lacks a right: permission denied for table outbox", DATABASE, "GRANT INSERT ON outbox TO " + ROLE);
    }

    /** The trigger fails as a full disk does, which only root could make. */
    @Test
    void aFullDisk() throws Exception {
        ADMIN.execute(
                DATABASE,
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$",
                "CREATE TRIGGER no_room BEFORE INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION no_room()");
        assertToldUntil("disk is full", DATABASE, "DROP TRIGGER no_room ON outbox");
    }

    @Test
    void aStandby() throws Exception {
        CLUSTER.stop(Part.POSTGRES);
        Files.createFile(CLUSTER.spec().data(Part.POSTGRES).resolve("standby.signal"));
        CLUSTER.start(Part.POSTGRES);
        assertToldUntil("is read-only", "postgres", "SELECT pg_promote()");
    }

    @Test
    void tooManyConnections() throws Exception {
        ADMIN.execute("postgres", "ALTER ROLE " + ROLE + " CONNECTION LIMIT 0", DISCONNECT);
        assertToldUntil("has too many connections", "postgres", "ALTER ROLE " + ROLE + " CONNECTION LIMIT -1");
    }

    @Test
    void aWrongPassword() throws Exception {
        ADMIN.execute("postgres", "ALTER ROLE " + ROLE + " PASSWORD 'another'", DISCONNECT);
        assertToldUntil("or its password", "postgres", "ALTER ROLE " + ROLE + " PASSWORD '" + PASSWORD + "'");
    }

    @Test
    void anUnknownDatabase() throws Exception {
        ADMIN.execute(
                "postgres",
                "ALTER DATABASE " + DATABASE + " ALLOW_CONNECTIONS false",
                DISCONNECT,
                "ALTER DATABASE " + DATABASE + " RENAME TO other",
                "ALTER DATABASE other ALLOW_CONNECTIONS true");
        assertToldUntil("does not have the database", "postgres", "ALTER DATABASE other RENAME TO " + DATABASE);
    }

    /** If each of these reads waited for the timeout of those before it, they would outlast the client's patience. */
    @Test
    void aFrozenServer() throws Exception {
        eventually(() -> assertThat(write().status()).isEqualTo(200));
        var requests = new ArrayList<Callable<Http.Reply>>(List.of(this::write));
        for (int i = 0; i < 60; i++) {
            requests.add(() -> api.send("GET", "/v1/allocation/" + UUID.randomUUID(), ""));
        }
        CLUSTER.signal(Part.POSTGRES, "STOP");
        try (var clients = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var reply : clients.invokeAll(requests)) {
                assertUnavailable(reply.get(), "it does not answer");
            }
            assertThat(api.list("/v1/namespaces")).isNotEmpty();
            assertUnavailable(readiness(), "it does not answer");
        } finally {
            CLUSTER.signal(Part.POSTGRES, "CONT");
        }
        assertRecovers();
    }

    private void assertToldUntil(String cause, String database, String cure) throws IOException, SQLException {
        try {
            eventually(() -> assertUnavailable(write(), cause));
            eventually(() -> assertUnavailable(readiness(), cause));
            assertThat(Files.readString(CLUSTER.spec().log(Part.JOB_API)))
                    .contains(cause)
                    .doesNotContain(PASSWORD);
            assertThat(api.list("/v1/namespaces")).isNotEmpty();
        } finally {
            ADMIN.execute(database, cure);
        }
        assertRecovers();
    }

    /** Readiness comes first, since a balancer sends no write to a replica that is not ready. */
    private void assertRecovers() {
        eventually(() -> assertThat(readiness().body()).doesNotContain("PostgreSQL's", "PostgreSQL "));
        eventually(() -> assertThat(write().status()).isEqualTo(200));
    }

    private static void assertUnavailable(Http.Reply reply, String cause) {
        assertThat(reply.body()).contains(cause);
        assertThat(reply.status()).isEqualTo(503);
    }

    private Http.Reply write() {
        return api.send("PUT", "/v1/namespace", "{\"Name\": \"" + UUID.randomUUID() + "\"}");
    }

    private Http.Reply readiness() {
        return api.send("GET", "/q/health/ready", "");
    }
}
