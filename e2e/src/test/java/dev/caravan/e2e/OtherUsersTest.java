package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PrivateFiles;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OtherUser;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Another user of the machine calls a cluster that has no ACLs. */
@ExtendWith(SharedCluster.class)
class OtherUsersTest {
    @Test
    void anotherUserSeesWhatRunsButChangesNothingAndReadsNoSecret(Lab lab) throws Exception {
        assumeTrue(OtherUser.isAvailable(), "it takes root to be another user");
        TestJob job = lab.job("owned");
        String variable = "/v1/var/nomad/jobs/" + job.id();
        lab.api().call("PUT", variable, "{\"Items\": {\"word\": \"sesame\"}}");
        job.task().putObject("Identity").put("Env", true);
        lab.run(job);
        String identity = Files.readString(Path.of("/proc/" + job.starts().getFirst() + "/environ"))
                .replaceFirst("(?s).*NOMAD_TOKEN=([\\w.-]+).*", "$1");
        String allocation = lab.allocations(job).getFirst().path("ID").asText();

        assertThat(asNobody(lab, "GET", "/v1/jobs", "")).contains(job.id()).endsWith("200");
        for (String refused : List.of(
                "PUT /v1/jobs",
                "DELETE /v1/job/" + job.id(),
                "GET /v1/job/" + job.id(),
                "GET " + variable,
                "GET /v1/client/allocation/" + allocation + "/exec",
                "GET /v1/client/fs/ls/" + allocation,
                "PUT /internal/v1/lease")) {
            String[] line = refused.split(" ", 2);
            assertThat(asNobody(lab, line[0], line[1], ""))
                    .as(refused)
                    .contains("only root and")
                    .endsWith("403");
        }
        assertThat(asNobody(lab, "GET", variable, identity)).contains("sesame").endsWith("200");
        assertThat(asNobody(lab, "PUT", "/v1/jobs", identity)).endsWith("403");
        assertThat(job.processes()).isOne();
    }

    @Test
    void theDatabaseAsksForAPasswordThatNoCommandLineShows(Lab lab) throws Exception {
        String url = "jdbc:postgresql://127.0.0.1:" + lab.cluster().port(Part.POSTGRES) + "/postgres";
        assertThatThrownBy(() ->
                        DriverManager.getConnection(url, "caravan", "unchecked").close())
                .hasMessageContaining("password authentication failed");

        String password = new PrivateFiles(lab.cluster().spec()).databasePassword();
        DriverManager.getConnection(url, "caravan", password).close();
        long api = lab.cluster().process(Part.JOB_API).orElseThrow().pid();
        assertThat(Files.readString(Path.of("/proc/" + api + "/cmdline")))
                .contains("-jar")
                .doesNotContain(password);
        assertThat(Files.getPosixFilePermissions(lab.cluster().spec().folder().resolve("private")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    private static String asNobody(Lab lab, String method, String path, String token) throws IOException {
        return OtherUser.request(method, lab.api().base() + path, token);
    }
}
