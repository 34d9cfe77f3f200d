package dev.caravan.agent.driver;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Task;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** One task with folders of its own, handed straight to a driver. */
public final class TestTask {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    public final List<String> events = new CopyOnWriteArrayList<>();
    public final TaskFolder folder;
    public Launch launch;

    private final Driver driver;

    /** @param config the inside of the {@code config} block */
    public TestTask(Driver driver, Path data, String config) throws IOException {
        this.driver = driver;
        Task task = Jobs.batch("task \"main\" {\n driver = \"%s\"\n config {\n%s\n}\n}"
                        .formatted(driver.type().name(), config))
                .taskGroups()
                .getFirst()
                .tasks()
                .getFirst();
        AllocId id = AllocId.random(new Random());
        Files.setAttribute(data, "unix:mode", 0711);
        var allocation = new AllocFolder(data.toRealPath().resolve(id.value()));
        allocation.create(List.of("main"), true);
        folder = allocation.task("main");
        launch = LaunchBuilder.builder()
                .id(new RunId(id, "main", 0))
                .config(task.config())
                .env(Map.of("NOMAD_ALLOC_ID", id.value(), "NOMAD_TASK_NAME", "main"))
                .user("")
                .folder(folder)
                .logs(task.logConfig())
                .cpuMhz(1000)
                .memoryMb(128)
                .memoryLimitMb(128)
                .groupPorts(List.of())
                .taskPorts(List.of())
                .progress(events::add)
                .build();
    }

    public static String shell(String script) {
        return "command = \"/bin/sh\"\n args = [\"-c\", " + Json.text(script) + "]\n";
    }

    public TestTask with(UnaryOperator<Launch> change) {
        launch = change.apply(launch);
        return this;
    }

    public Run start() throws Exception {
        try {
            driver.prepare(launch).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof StartFailure failure ? failure : e;
        }
        return driver.start(launch);
    }

    /** Starts it, and waits for it to print "ready". */
    public Run ready() throws Exception {
        Run run = start();
        eventually(() -> output().contains("ready"));
        return run;
    }

    public Exit finish() throws Exception {
        return end(start());
    }

    public static Exit end(Run run) throws Exception {
        Exit exit = run.exit().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        run.release();
        return exit;
    }

    public static void kill(Run run) throws Exception {
        run.signal(Signal.KILL);
        end(run);
    }

    /** Runs it to its end. */
    public List<String> lines() throws Exception {
        finish();
        return output().lines().toList();
    }

    /** Its standard output, then its standard error. */
    public String output() throws IOException {
        var text = new StringBuilder();
        for (String name : List.of("main.stdout.0", "main.stderr.0")) {
            Path log = folder.allocation().logs().resolve(name);
            text.append(Files.exists(log) ? Files.readString(log) : "");
        }
        return text.toString();
    }

    public static String ask(Run run, String script) throws IOException {
        try (Command command = run.exec(List.of("/bin/sh", "-c", script))) {
            return (new String(command.stdout().readAllBytes(), StandardCharsets.UTF_8)
                            + new String(command.stderr().readAllBytes(), StandardCharsets.UTF_8))
                    .strip();
        }
    }

    /** Reads up to the end of a text, or of the stream. */
    public static String readUntil(InputStream in, String text) throws IOException {
        var seen = new StringBuilder();
        for (int next = 0; seen.indexOf(text) < 0 && (next = in.read()) >= 0; ) {
            seen.append((char) next);
        }
        return seen.toString();
    }

    public static void eventually(Callable<Boolean> condition) throws Exception {
        for (Instant end = Instant.now().plus(PATIENCE); !condition.call(); Thread.sleep(10)) {
            if (Instant.now().isAfter(end)) {
                throw new AssertionError("it never came to pass");
            }
        }
    }
}
