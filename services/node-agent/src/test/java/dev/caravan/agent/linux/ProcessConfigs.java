package dev.caravan.agent.linux;

import dev.caravan.agent.driver.SchemaCoverage;
import dev.caravan.model.driver.DriverType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** These configs take the process drivers through every branch that reads a key. They start nothing. */
public final class ProcessConfigs {
    private static final ProcessSettings SETTINGS = ProcessSettings.usual(true);
    private static final Map<String, String> COMMAND = Map.of("command", "true");

    private ProcessConfigs() {}

    public static void readRawExec(SchemaCoverage coverage, Path cgroups) throws Exception {
        coverage.read(COMMAND, new RawExecFlavor(SETTINGS.rawExec(), new Cgroups(cgroups))::plan);
        // This file marks cgroup v2, whose override is another key.
        Files.createFile(cgroups.resolve("cgroup.controllers"));
        coverage.read(COMMAND, new RawExecFlavor(SETTINGS.rawExec(), new Cgroups(cgroups))::plan);
    }

    public static void readExec(SchemaCoverage coverage, Path cgroups) throws Exception {
        coverage.read(COMMAND, new ExecFlavor(DriverType.EXEC, SETTINGS.exec(), new Cgroups(cgroups))::plan);
    }

    public static void readJava(SchemaCoverage coverage, Path cgroups) throws Exception {
        coverage.read(Map.of("class", "Main"), new JavaFlavor(SETTINGS, new Cgroups(cgroups))::plan);
    }
}
