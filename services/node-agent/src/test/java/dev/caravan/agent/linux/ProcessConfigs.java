package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.SchemaCoverage;
import dev.caravan.model.driver.DriverType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** This class holds the process drivers' settings for tests, and configs that reach every branch that reads a key. */
public final class ProcessConfigs {
    static final ProcessSettings.Denied NOBODY_DENIED =
            new ProcessSettings.Denied(IdRanges.parse(""), IdRanges.parse(""));
    static final ProcessSettings.Isolated ISOLATED = new ProcessSettings.Isolated(
            true,
            true,
            false,
            Capabilities.named(List.of(Capabilities.DEFAULT_NAMES.split(",", -1))),
            NOBODY_DENIED,
            List.of(ProcessSettings.Isolated.SYSTEM_FOLDERS.split(",", -1)),
            4096);

    private static final ProcessSettings SETTINGS = ProcessConfigs.defaults(true);
    private static final Map<String, String> COMMAND = Map.of("command", "true");

    private ProcessConfigs() {}

    public static ProcessSettings defaults(boolean rawExecEnabled) {
        return new ProcessSettings(
                new ProcessSettings.RawExec(rawExecEnabled, NOBODY_DENIED, List.of()),
                ISOLATED,
                ISOLATED,
                Optional.empty());
    }

    public static void readRawExec(SchemaCoverage coverage, Path cgroups) throws Exception {
        coverage.read(COMMAND, new RawExecPlanner(SETTINGS.rawExec(), new Cgroups(cgroups))::plan);
        // This file marks cgroup v2, whose override is another key.
        Files.createFile(cgroups.resolve("cgroup.controllers"));
        coverage.read(COMMAND, new RawExecPlanner(SETTINGS.rawExec(), new Cgroups(cgroups))::plan);
    }

    public static void readExec(SchemaCoverage coverage, Path cgroups) throws Exception {
        coverage.read(COMMAND, new ExecPlanner(DriverType.EXEC, SETTINGS.exec(), new Cgroups(cgroups))::plan);
    }

    public static void readJava(SchemaCoverage coverage, Path cgroups) throws Exception {
        coverage.read(Map.of("class", "Main"), new JavaPlanner(SETTINGS, new Cgroups(cgroups))::plan);
    }
}
