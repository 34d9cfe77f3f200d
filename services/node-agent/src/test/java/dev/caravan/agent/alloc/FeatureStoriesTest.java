package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class FeatureStoriesTest extends Story {
    @Format("test-preparations")
    record Note(int preparations) {}

    private interface Preparing {
        void prepare(TaskContext task) throws HookFailure, IOException, InterruptedException;
    }

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private volatile TaskContext context;

    @Test
    void laterStagesAndTheTaskSeeWhatEarlierOnesDid() throws IOException {
        node.features = () -> List.of(
                feature(
                        Stage.TEMPLATES,
                        task -> task.setVariables(Map.of(
                                "BOTH",
                                task.environment().interpolate("${TOKEN} ")
                                        + task.find(Integer.class).orElseThrow()))),
                feature(Stage.VAULT, task -> {
                    task.provide(Integer.class, 7);
                    task.setVariables(Map.of("TOKEN", "t"));
                    task.setReferences(Map.of("secret.db.word", "hush"));
                }));

        AllocId id = node.startAgent()
                .run(batch(shell(
                        "main",
                        "echo $BOTH $WORD; env | grep -c ^secret; true",
                        "env { WORD = \"${secret.db.word}\" }")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).isEqualTo("t 7 hush\n0\n");
        assertThat(heard)
                .containsSubsequence("VAULT prepare", "TEMPLATES prepare", "TEMPLATES FOR_GOOD", "VAULT FOR_GOOD");
    }

    @Test
    void aStopInterruptsAHookThatWaits() throws IOException {
        node.features = () -> List.of(feature(Stage.TEMPLATES, task -> {
            task.emitEvent("Template", "Missing: a key");
            task.emitEvent("Template", "Missing: a key");
            Thread.sleep(Duration.ofHours(1));
        }));
        AllocId id = node.startAgent().run(service(shell("main", LOOP)));
        node.await(id, _ -> node.events(id, "main").contains("Template: Missing: a key"));

        node.stop(id);

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.events(id, "main")).containsOnlyOnce("Template: Missing: a key");
        assertThat(node.task(id, "main").startedAt()).isNull();
    }

    @Test
    void aRetryableFailureFollowsTheRestartPolicyAndAPermanentOneDoesNot() throws IOException {
        node.features = () -> List.of(feature(Stage.VAULT, task -> {
            throw task.run() == 0
                    ? HookFailure.retryable("Vault", "sealed")
                    : HookFailure.permanent("Vault", "no role");
        }));

        AllocId id =
                node.startAgent().run(service("restart {\n attempts = 5\n delay = \"1ms\"\n}", shell("main", LOOP)));

        node.await(id, ClientStatus.FAILED);
        assertThat(node.events(id, "main"))
                .containsSubsequence("Vault: sealed", "Vault: no role", "Not Restarting: Error was unrecoverable");
        assertThat(node.task(id, "main").restarts()).isOne();
    }

    @Test
    void aNewAgentResumesBesideTheTaskWithTheNotesOfTheOld() throws Exception {
        node.features = () -> List.of(feature(
                Stage.TEMPLATES,
                task -> task.saveNote(new Note(task.loadNote(Note.class)
                                .value()
                                .map(Note::preparations)
                                .orElse(0)
                        + 1))));
        AllocId id = ready(service(shell("main", "trap 'echo told' HUP; " + LOOP)));

        node.killAgent();
        node.startAgent();
        TestNode.eventually(() -> heard.contains("TEMPLATES resume"), heard::toString);

        assertThat(heard).containsExactly("TEMPLATES prepare", "TEMPLATES AGENT_STOPPING", "TEMPLATES resume");
        assertThat(context.signal(Signal.HUP, "a file changed")).isTrue();
        node.awaitLog(id, "main", "told");
        assertThat(context.restart("a file changed")).isTrue();
        node.awaitLog(id, "main", "told\nready");
        assertThat(context.loadNote(Note.class).value()).contains(new Note(2));
        context.fail("Template", "it broke");
        node.await(id, ClientStatus.FAILED);
    }

    private Feature feature(Stage stage, Preparing preparing) {
        return new Feature() {
            @Override
            public Stage stage() {
                return stage;
            }

            @Override
            public Optional<TaskHook> forTask(TaskContext task) {
                context = task;
                return Optional.of(new TaskHook() {
                    @Override
                    public void prepare() throws HookFailure, IOException, InterruptedException {
                        heard.add(stage + " prepare");
                        preparing.prepare(task);
                    }

                    @Override
                    public void resume() {
                        heard.add(stage + " resume");
                    }

                    @Override
                    public void close(CloseReason why) {
                        heard.add(stage + " " + why);
                    }
                });
            }
        };
    }
}
