package dev.caravan.agent.docker;

import static dev.caravan.agent.driver.TestTask.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.Needs;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.TestTask;
import dev.caravan.model.id.NodeId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pulls from a real registry. */
@Tag("docker")
class ImagesTest {
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final RegistryCredentials READER =
            new RegistryCredentials(TestRegistry.USER, TestRegistry.PASSWORD, "", "", "");
    private static TestRegistry registry;
    private static String image;

    @TempDir
    Path data;

    @BeforeAll
    static void startRegistry(@TempDir Path folder) throws Exception {
        Needs.docker();
        registry = new TestRegistry(folder);
        image = registry.publish("team/tool:1", "first");
    }

    @AfterAll
    static void stopRegistry() {
        if (registry != null) {
            registry.close();
        }
    }

    @AfterEach
    void forgetTheImage() throws InterruptedException {
        Needs.docker("rmi", image);
    }

    /** Its images are collected as soon as they are unused. */
    private DockerDriver driver(DockerSettings.Auth auth) throws Exception {
        var settings =
                DockerConfigs.strict(Needs.INFRA_IMAGE).withAuth(auth).withImageDelay(Optional.of(Duration.ZERO));
        return new DockerDriver(
                new EngineClient(Needs.DOCKER),
                settings,
                new NodeId(data.getFileName().toString()),
                data.resolve("docker"),
                1000,
                Optional.empty());
    }

    private DockerDriver loggedIn() throws Exception {
        return driver(new DockerSettings.Auth(Optional.of(registry.login()), Optional.empty()));
    }

    private TestTask task(DockerDriver driver, String name, String more) throws Exception {
        return new TestTask(
                driver,
                data,
                "image = \"" + name + "\"\n network_mode = \"none\"\n" + TestTask.shell("cat /version") + more);
    }

    private static String auth(String password) {
        return "auth {\n username = \"reader\"\n password = \"" + password + "\"\n}\n";
    }

    private static void prepare(DockerDriver driver, TestTask task) {
        driver.prepare(task.launch).join();
    }

    private static boolean isHere(String name) throws InterruptedException {
        return !Needs.docker("inspect", "--type=image", "-f", "{{.Id}}", name).isEmpty();
    }

    @Test
    void anImageIsPulledWithTheJobsCredentialsAndCollectedOnceUnused() throws Exception {
        DockerDriver driver = driver(DockerConfigs.strict("").auth());
        assertThatThrownBy(task(driver, image, auth("not-that"))::start)
                .hasMessageStartingWith("Failed to pull " + image)
                .hasMessageNotContaining("not-that");
        assertThatThrownBy(task(driver, registry.host + "/absent:1", auth(TestRegistry.PASSWORD))::start)
                .hasMessageContainingAll("absent:1", "not found");

        TestTask task = task(driver, image, auth(TestRegistry.PASSWORD));
        Run run = task.start();
        driver.tidy();
        assertThat(isHere(image)).isTrue();
        TestTask.end(run);
        driver(DockerConfigs.strict("").auth()).tidy();

        assertThat(task.output()).isEqualTo("first");
        assertThat(task.events).first().isEqualTo("Downloading image " + image);
        assertThat(task.events)
                .last()
                .asString()
                .startsWith("Downloaded image " + image)
                .contains("layers");
        assertThat(isHere(image))
                .as("after an agent that came later has collected")
                .isFalse();
        assertThat(isHere(Needs.IMAGE)).isTrue();
    }

    @Test
    void anotherNamespaceCannotUseAnImageThatAJobsCredentialsBrought() throws Exception {
        DockerDriver driver = driver(DockerConfigs.strict("").auth());
        prepareIn("shop", driver, task(driver, image, auth(TestRegistry.PASSWORD)));
        String id = Needs.docker("images", "-q", image);
        DockerDriver restarted = driver(DockerConfigs.strict("").auth());

        for (String name : List.of(image, id, "sha256:" + id)) {
            assertThatThrownBy(() -> prepareIn("blog", restarted, task(restarted, name, "")))
                    .as(name)
                    .hasMessageContaining("Failed to pull");
        }
        TestTask sibling = task(restarted, image, "");
        prepareIn("shop", restarted, sibling);
        assertThat(sibling.events).isEmpty();
        prepareIn("blog", restarted, task(restarted, image, auth(TestRegistry.PASSWORD)));
    }

    @Test
    void anArchiveCannotForgeTheImageOfAnotherNamespace() throws Exception {
        DockerDriver driver = loggedIn();
        String forged = registry.publish("forged:1", "forged");
        prepare(driver, task(driver, forged, ""));
        TestTask forger = task(driver, forged, "load = \"both.tar\"");
        Needs.docker("tag", forged, image);
        Needs.docker("save", "-o", forger.folder.local().resolve("both.tar").toString(), forged, image);
        Needs.docker("rmi", forged, image);

        prepareIn("blog", driver, forger);

        assertThat(isHere(image)).isTrue();
        assertThat(task(driver, image, "").lines()).containsExactly("first");
        Needs.docker("rmi", forged);
    }

    private static void prepareIn(String namespace, DockerDriver driver, TestTask task) {
        driver.prepare(task.launch.withNamespace(namespace)).join();
    }

    @Test
    void anImageThatTheOperatorPulledIsNeverCollected() throws Exception {
        Needs.docker("--config", registry.login().resolveSibling(".").toString(), "pull", image);
        DockerDriver driver = loggedIn();
        TestTask task = task(driver, image, "force_pull = true");

        prepare(driver, task);
        driver.tidy();

        assertThat(task.events).containsExactly("Downloading image " + image);
        assertThat(isHere(image)).isTrue();
    }

    @Test
    void aTagThatHasMovedIsPulledAgainOnlyIfForcedAndBothImagesAreCollected() throws Exception {
        DockerDriver driver = loggedIn();
        String moving = registry.publish("moving:1", "old");
        prepare(driver, task(driver, moving, ""));
        String old = Needs.docker("images", "-q", moving);
        registry.publish("moving:1", "new");

        prepare(driver, task(driver, moving, ""));
        assertThat(Needs.docker("images", "-q", moving)).isEqualTo(old);
        assertThat(task(driver, moving, "force_pull = true").lines()).containsExactly("new");
        driver.tidy();

        assertThat(isHere(old) || isHere(moving)).isFalse();
    }

    @Test
    void aHelperGivesCredentialsAndItsFailureIsSoftOnlyIfTheJobSaysSo() throws Exception {
        Path helper = CredentialFinderTest.helper(data, "echo the vault is sealed; exit 1");
        DockerDriver driver = driver(new DockerSettings.Auth(Optional.empty(), Optional.of(helper.toString())));

        assertThatThrownBy(task(driver, image, "")::start)
                .hasMessageContainingAll("the vault is sealed", "auth_soft_fail");
        TestTask soft = task(driver, image, "auth_soft_fail = true");
        assertThatThrownBy(soft::start).hasMessageContaining("no basic auth credentials");
        assertThat(soft.events).anyMatch(it -> it.startsWith("Going on with no credentials"));
        TestTask refused = task(driver, image, "auth_soft_fail = true\n" + auth("not-that"));
        assertThatThrownBy(refused::start).hasMessageContaining("no basic auth credentials");
        assertThat(refused.events).anyMatch(it -> it.startsWith("The credentials were refused"));

        CredentialFinderTest.helper(
                data, "echo '{\"Username\": \"reader\", \"Secret\": \"" + TestRegistry.PASSWORD + "\"}'");
        prepare(driver, task(driver, image, ""));
        assertThat(isHere(image)).isTrue();
    }

    @Test
    void tasksShareASlowPullHearOfItAndKeepTheirOwnTimeLimits() throws Exception {
        try (var relay = new EngineRelay(data.resolve("relay.sock"))) {
            EngineClient engine = relay.engine();
            var pulls =
                    new ImagePulls(engine, new OwnImages(engine, data.resolve("images")), LONG, Duration.ofMillis(20));
            var events = new CopyOnWriteArrayList<String>();
            var patient = new FutureTask<>(() -> {
                pulls.pull(new ImageName(image), READER, LONG, events::add);
                return true;
            });
            registry.signal("STOP");
            try {
                Thread.startVirtualThread(patient);
                eventually(() -> events.contains("Downloading image " + image + ": waiting for the registry"));
                assertThatThrownBy(() -> pulls.pull(new ImageName(image), READER, Duration.ofMillis(100), _ -> {}))
                        .hasMessageContaining("image_pull_timeout");
            } finally {
                registry.signal("CONT");
            }

            assertThat(patient.get()).isTrue();
            assertThat(isHere(image)).isTrue();
            assertThat(relay.requests())
                    .filteredOn(it -> it.contains("/images/create"))
                    .hasSize(1);
        }
    }

    @Test
    void anImageIsLoadedFromTheTasksOwnFiles() throws Exception {
        DockerDriver driver = loggedIn();
        TestTask task = task(driver, image, "load = \"tool.tar\"");
        assertThatThrownBy(task::start).hasMessageContaining("local/tool.tar, which does not exist");
        Path archive = Files.writeString(task.folder.local().resolve("tool.tar"), "not an archive".repeat(100_000));
        assertThatThrownBy(task::start)
                .hasMessageStartingWith("Failed to load local/tool.tar")
                .hasMessageContaining("tar header");
        prepare(driver, task(driver, image, ""));
        Needs.docker("save", "-o", archive.toString(), image);
        driver.tidy();
        assertThat(isHere(image)).isFalse();

        TestTask outside = task(driver, image, "load = \"" + "../".repeat(12) + archive + "\"");
        assertThatThrownBy(outside::start).hasMessageContaining("local/");
        assertThat(isHere(image)).isFalse();
        assertThat(task.lines()).containsExactly("first");
    }
}
