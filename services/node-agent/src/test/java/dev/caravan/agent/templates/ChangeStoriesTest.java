package dev.caravan.agent.templates;

import static dev.caravan.agent.alloc.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task is told of a change exactly when it has not seen the content, and no outage stops it. On a real Consul. */
class ChangeStoriesTest extends TemplateStory {
    private static TestConsul consul;

    @BeforeAll
    static void startConsul(@TempDir Path data) throws IOException {
        consul = new TestConsul(data);
    }

    @AfterAll
    static void stopConsul() {
        consul.close();
    }

    @BeforeEach
    void useConsul() {
        node.consulUrl = consul.url;
    }

    @Test
    void aTaskWaitsForItsKeyByNameAndRestartsWithEachNewValue() throws Exception {
        AllocId id = node.startAgent()
                .run(Jobs.service(
                        Jobs.NO_RESTART,
                        Jobs.shell(
                                "main",
                                "echo start $COLOUR; " + Jobs.LOOP,
                                template("local/env", "COLOUR={{ key `my colour` }}", "env = true"))));
        awaitEvent(id, "Missing: Consul key \"my colour\"");
        assertThat(node.get(id).clientStatus()).isEqualTo(ClientStatus.PENDING);

        consul.put("my colour", "red");
        history(id, 1);
        consul.put("my colour", "blue");

        assertThat(history(id, 2)).containsExactly("start red", "start blue");
    }

    @Test
    void keysThatChangeTogetherGiveOneSignalAfterBothFilesAndTheSameValueGivesNone() throws Exception {
        consul.put(Map.of("gate/a", "a0", "gate/b", "b0"));
        AllocId id = ready(reloading(
                template("local/a", "{{ key `gate/a` }}", SIGNAL), template("local/b", "{{ key `gate/b` }}", SIGNAL)));

        consul.put(Map.of("gate/a", "a1", "gate/b", "b1"));
        history(id, 2);
        consul.delete("gate/a");
        awaitEvent(id, "Missing: Consul key \"gate/a\". The task keeps its last file");
        consul.put("gate/a", "a1");
        consul.put("gate/b", "b1");
        consul.put("gate/b", "b2");

        assertThat(history(id, 3)).containsExactly("start a0b0", "hup a1b1", "hup a1b2");
        assertThat(events(id, "Signaling")).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aSignalStaysOwedAcrossAgentsUntilItIsDeliveredOrUndone() throws Exception {
        consul.put(Map.of("owed/slow", "s0", "owed/quick", "q0"));
        AllocId id = ready(reloading(
                template("local/a", "{{ key `owed/slow` }}", SIGNAL, "splay = \"100000h\""),
                template("local/b", "{{ key `owed/quick` }}", SIGNAL),
                template("secrets/c", "{{ sprig_now.UnixNano }} {{ sprig_uuidv4 }}")));
        String unique = node.file(id, "main/secrets/c");

        // The splay holds every delivery back, so the agent dies between the files and the signal.
        consul.put("owed/slow", "s1");
        awaitFile(id, "local/a", "s1");
        consul.put("owed/quick", "q1");
        awaitFile(id, "local/b", "q1");
        node.killAgent();
        consul.put("owed/slow", "s0");
        node.startAgent();
        assertThat(history(id, 2)).containsExactly("start s0q0", "hup s0q1");

        awaitEvent(id, "Template local/b changed");
        consul.put("owed/quick", "q2");
        assertThat(history(id, 3)).containsExactly("start s0q0", "hup s0q1", "hup s0q2");
        assertThat(node.file(id, "main/secrets/c")).isNotEmpty().isEqualTo(unique);
    }

    @Test
    void aDamagedNoteGivesOneSignalAndLeavesAFileThatIsRenderedOnce() throws Exception {
        consul.put(Map.of("damaged/a", "a0", "damaged/b", "b0"));
        AllocId id = ready(reloading(
                template("local/a", "{{ key `damaged/a` }}", SIGNAL),
                template("local/b", "{{ key `damaged/b` }}", "once = true")));
        consul.put("damaged/b", "b1");

        node.restartWithDamagedNote(id, "rendered-files");

        assertThat(history(id, 2)).containsExactly("start a0b0", "hup a0b0");
        consul.put("damaged/a", "a1");
        assertThat(history(id, 3)).containsExactly("start a0b0", "hup a0b0", "hup a1b0");
    }

    @Test
    void anOutageLeavesTheFileIsToldOnceAndEnds() throws Exception {
        consul.put("menu/title", "soup");
        consul.register("backend", 81);
        AllocId id = ready(reloading(template(
                "local/a",
                "{{ keyOrDefault `menu/title` `none` }}{{ range service `backend` }} {{ .Port }}{{ end }}",
                SIGNAL)));

        consul.kill();
        try {
            awaitEvent(id, "The data is stale: Consul cannot be reached");
            assertThat(events(id, "stale")).hasSize(1);
            // A new agent has no answers at all, and still starts the task again from its last file.
            node.killAgent();
            node.startAgent();
            eventually(() -> feature.watchCount() == 2, () -> "the task is not adopted");
            node.handle(id).restart("main");
            assertThat(history(id, 2)).containsExactly("start soup 81", "start soup 81");
        } finally {
            consul.start();
        }
        awaitEvent(id, "The data is current again");
        consul.register("backend", 82);

        assertThat(history(id, 3)).containsExactly("start soup 81", "start soup 81", "hup soup 81 82");
    }

    @Test
    void badDataLeavesARunningTaskItsLastFile() throws Exception {
        consul.put("bad/json", "{\"port\": 1}");
        AllocId id = ready(reloading(template("local/a", "{{ (key `bad/json` | parseJSON).port }}", SIGNAL)));

        consul.put("bad/json", "{");
        awaitEvent(id, "parseJSON: this is not JSON");
        consul.put("bad/json", "{\"port\": 2}");

        assertThat(history(id, 2)).containsExactly("start 1", "hup 2");
    }

    @Test
    void aScriptRunsInTheTaskAndCanFailIt() throws Exception {
        consul.put("script/code", "00");
        String script = """
                change_mode = "script"
                change_script {
                  command = "/bin/sh"
                  args = ["-c", "cp local/a ran; exit $(cat ran)"]
                  timeout = "1m"
                  fail_on_error = true
                }""";
        AllocId id = ready(reloading(template("local/a", "{{ key `script/code` }}", script)));

        consul.put("script/code", "0");
        awaitEvent(id, "The change_script of local/a succeeded");
        assertThat(node.file(id, "main/ran")).isEqualTo("0");
        consul.put("script/code", "3");

        node.await(id, ClientStatus.FAILED);
        assertThat(events(id, "exited with code 3")).hasSize(1);
    }

    @Test
    void onceAndWaitHoldAFileWhileNoopOnlyWritesIt() throws Exception {
        consul.put("held", "0");
        AllocId id = ready(reloading(
                template("local/a", "{{ key `held` }}", "once = true"),
                template("local/b", "{{ key `held` }}", "wait {\n min = \"1h\"\n max = \"2h\"\n}"),
                template("local/c", "{{ key `held` }}", NOOP, "wait {\n min = \"50ms\"\n max = \"1h\"\n}")));

        consul.put("held", "1");
        awaitFile(id, "local/c", "1");

        assertThat(node.file(id, "main/local/a") + node.file(id, "main/local/b"))
                .isEqualTo("00");
        assertThat(history(id, 1)).containsExactly("start 000");
    }

    @Test
    void tasksShareWatchesWhichNeedNotEachHaveAConnection() throws Exception {
        consulConnections = 2;
        consul.put(numbered("0"));
        var job = reloading(template("local/a", "{{ range 6 }}{{ key (print `many/` .) }}{{ end }}", NOOP));
        AllocId first = ready(job);
        AllocId second = node.run(job);
        awaitFile(second, "local/a", "000000");
        assertThat(feature.watchCount()).isEqualTo(6);

        for (int key = 0; key < 6; key += 2) {
            consul.put("many/" + key, "1");
            awaitFile(first, "local/a", "10".repeat(key / 2 + 1) + "00".repeat(2 - key / 2));
        }
        awaitFile(second, "local/a", "101010");

        node.stop(first);
        node.stop(second);
        eventually(() -> feature.watchCount() == 0, () -> feature.watchCount() + " watches are left");
    }

    @Test
    void everyConsulFunctionReadsTheRealApi() throws Exception {
        consul.put(Map.of("all/a", "1", "all/b/c", "2"));
        consul.register("every", 7);
        String data = """
                {{ tree "all/" | explode | toJSON }} {{ len (ls "all/") }} {{ keyExists "all/z" }} {{ len (tree "none") }}
                {{ datacenters }} {{ range nodes }}{{ .Node }}{{ end }} {{ (node).Node.Address }} {{ len (connect "every") }}
                {{ range services }}{{ if eq .Name "every" }}{{ range service "every@dc1~_agent" }}{{ .Port }}{{ end }}{{ end }}{{ end }}
                {{ (caLeaf "every").Service }} {{ range caRoots }}{{ .RootCertPEM | sprig_trunc 10 }}{{ end }}
                {{ sockaddr `GetAllInterfaces | include "network" "127.0.0.0/8" | attr "address"` }}""";
        AllocId id = ready(reloading(template("local/a", data, NOOP)));

        awaitFile(id, "local/a", """
                {"a":"1","b":{"c":"2"}} 1 false 0
                [dc1] test 127.0.0.1 0
                7
                every -----BEGIN
                127.0.0.1""");
    }

    private static Map<String, String> numbered(String value) {
        return IntStream.range(0, 6).boxed().collect(Collectors.toMap(key -> "many/" + key, _ -> value));
    }
}
