package dev.caravan.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.alloc.Story;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test plays job-api, whose signing is tested with it. A token here is its name and a serial number. */
class IdentityStoriesTest extends Story {
    private final AtomicInteger serial = new AtomicInteger();

    private volatile boolean away;
    private volatile long ttl;

    @BeforeEach
    void playJobApi() {
        node.features = () -> List.of(new IdentityFeature(_ -> name -> {
            if (away) {
                throw new IOException("job-api is away");
            }
            return new IdentityRequest.Signed(name + "." + serial.incrementAndGet(), ttl);
        }));
    }

    @Test
    void aTaskWaitsForItsIdentitiesAndKeepsThemThroughRestarts() throws Exception {
        away = true;
        AllocId id = node.startAgent()
                .run(Jobs.service(Jobs.shell("main", "echo $NOMAD_TOKEN $NOMAD_TOKEN_aws; " + Jobs.LOOP, """
                identity {
                  env = true
                  file = true
                }
                identity {
                  name = "aws"
                  env = true
                  file = true
                }
                identity {
                  name = "gcp"
                  file = true
                  filepath = "local/gcp/token"
                }
                """)));
        awaitEvent(id, "Waiting for identity \"default\": job-api is away");
        away = false;
        node.awaitLog(id, "main", "default.1 aws.2\nready");
        assertThat(node.file(id, "main/secrets/nomad_token")).isEqualTo("default.1");
        assertThat(node.file(id, "main/secrets/nomad_aws.jwt")).isEqualTo("aws.2");
        assertThat(node.file(id, "main/local/gcp/token")).isEqualTo("gcp.3");

        away = true;
        node.killAgent();
        node.startAgent();
        TestNode.eventually(() -> tokenOfACommand(id).startsWith("default.1"), () -> "no token");
        assertThat(serial).hasValue(3);
    }

    @Test
    void aRenewalRestartsTheTaskOnlyOnceThereIsANewToken() throws Exception {
        ttl = 1;
        away = false;
        AllocId id = ready(Jobs.service(Jobs.shell("main", "echo $NOMAD_TOKEN_aws; " + Jobs.LOOP, """
                identity {
                  name = "aws"
                  env = true
                  ttl = "1s"
                  change_mode = "restart"
                }
                """)));
        away = true;
        awaitEvent(id, "cannot be renewed, and the task keeps the one it has");
        int before = serial.get();

        ttl = 3600;
        node.killAgent();
        away = false;
        node.startAgent();
        node.awaitLog(id, "main", "aws." + (before + 1) + "\nready");
    }

    @Test
    void aDamagedNoteOfTokensOrOfOwedChangesHasTheTaskTold() throws Exception {
        AllocId id = ready(Jobs.service(
                Jobs.shell("main", "trap 'echo hup $(cat secrets/nomad_aws.jwt)' HUP; " + Jobs.LOOP, """
                identity {
                  name = "aws"
                  file = true
                  ttl = "1h"
                  change_mode = "signal"
                  change_signal = "SIGHUP"
                }
                """)));
        node.restartWithDamagedNote(id, "token-changes-owed");
        node.awaitLog(id, "main", "hup aws.1");

        node.restartWithDamagedNote(id, "workload-identities");
        node.awaitLog(id, "main", "hup aws.2");
        assertThat(node.task(id, "main").restarts()).isZero();
    }

    private String tokenOfACommand(AllocId id) throws IOException, InterruptedException {
        try {
            return node.exec(id, "main", "echo $NOMAD_TOKEN");
        } catch (IllegalArgumentException notAdoptedYet) {
            return "";
        }
    }

    private void awaitEvent(AllocId id, String text) {
        node.await(id, _ -> node.events(id, "main").stream().anyMatch(it -> it.contains(text)));
    }
}
