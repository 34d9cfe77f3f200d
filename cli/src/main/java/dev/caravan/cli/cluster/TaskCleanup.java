package dev.caravan.cli.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** This cleanup finds and ends the tasks of a cluster's agents, which are built to outlive them. */
final class TaskCleanup {
    private static final String MARK = "STARTED_BY_CARAVAN";

    private TaskCleanup() {}

    /** Marks an agent's environment, which the supervisors of its tasks inherit. */
    static void mark(Map<String, String> environment, Path dataFolder) {
        environment.put(MARK, dataFolder.toString());
    }

    /** Ends the tasks of the stopped agents whose data is in this folder, and their supervisors. */
    static void end(Path folder, Duration grace) throws InterruptedException {
        List<ProcessHandle> processes = find(folder);
        // A supervisor gets the signal first, and so knows that its task did not end by itself.
        List<ProcessHandle> supervisors = processes.stream()
                .filter(process -> process.parent().filter(processes::contains).isEmpty())
                .toList();
        Stream.concat(supervisors.stream(), supervisors.stream().flatMap(ProcessHandle::children))
                .toList()
                .forEach(grace.isPositive() ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
        Processes.awaitOrKill(processes, grace);
        // More processes may have been forked meanwhile.
        Processes.awaitOrKill(find(folder), Duration.ZERO);
    }

    private static List<ProcessHandle> find(Path folder) {
        return ProcessHandle.allProcesses()
                .filter(process -> Processes.environment(process).stream().anyMatch(entry -> names(entry, folder)))
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .distinct()
                .toList();
    }

    private static boolean names(String entry, Path folder) {
        return Stream.of(MARK, "NOMAD_ALLOC_DIR").anyMatch(name -> (entry + "/").startsWith(name + "=" + folder + "/"));
    }
}
