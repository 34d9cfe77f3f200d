package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.node.DriverInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The java planner plans an {@code exec} process whose command is the node's JVM. */
final class JavaPlanner implements ProcessPlanner {
    private final ExecPlanner exec;
    private final Optional<Path> chosenHome;
    private @Nullable Jvm known;

    JavaPlanner(ProcessSettings settings, Cgroups cgroups) {
        exec = new ExecPlanner(DriverType.JAVA, settings.java(), cgroups);
        chosenHome = settings.javaHome();
    }

    @Override
    public DriverType type() {
        return exec.type();
    }

    @Override
    public DriverInfo probe() throws InterruptedException {
        DriverInfo isolation = exec.probe();
        try {
            return isolation.healthy() ? new DriverInfo(true, true, "Healthy", jvm().attributes()) : isolation;
        } catch (IOException e) {
            return healthUnless("No JVM can be used: " + e.getMessage());
        }
    }

    @Override
    public ProcessPlan plan(Launch launch, TaskConfig config) throws StartFailure, InterruptedException {
        try {
            Path home = jvm().home();
            return exec.plan(launch, config, program(home, config), List.of(home.toString()));
        } catch (IOException e) {
            throw StartFailure.retryable("no JVM can be used: " + e.getMessage());
        }
    }

    private static TaskProgram program(Path home, TaskConfig config) throws StartFailure {
        String jar = config.text("jar_path");
        String main = config.text("class");
        if (jar.isEmpty() && main.isEmpty()) {
            throw config.invalid("jar_path", "or class is required");
        }
        var words = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
        words.addAll(config.texts("jvm_options"));
        if (main.isEmpty()) {
            // The JVM takes no class path beside -jar, so class_path stays unread, and is reported.
            words.addAll(List.of("-jar", jar));
        } else {
            String classPath = Stream.of(jar, config.text("class_path"))
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining(":"));
            words.addAll(classPath.isEmpty() ? List.of(main) : List.of("-cp", classPath, main));
        }
        words.addAll(config.texts("args"));
        return TaskProgram.of(words, config, Map.of("JAVA_HOME", home.toString()));
    }

    /** Asking a JVM about itself starts one, so that is done only when its file has changed. */
    private synchronized Jvm jvm() throws IOException, InterruptedException {
        Jvm.Binary binary = Jvm.find(chosenHome);
        if (known == null || !known.binary().equals(binary)) {
            known = Jvm.describe(binary);
        }
        return known;
    }
}
