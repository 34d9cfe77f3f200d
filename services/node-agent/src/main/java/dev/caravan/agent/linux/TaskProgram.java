package dev.caravan.agent.linux;

import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A task program is the command line that a task runs.
 *
 * @param workDir empty for the task's folder
 * @param variables those that it gets unless the job sets them
 */
record TaskProgram(List<String> words, String workDir, Map<String, String> variables) {
    static TaskProgram command(TaskConfig config) throws StartFailure {
        return of(
                Stream.concat(Stream.of(config.required("command")), config.texts("args").stream())
                        .toList(),
                config,
                Map.of());
    }

    static TaskProgram of(List<String> words, TaskConfig config, Map<String, String> variables) throws StartFailure {
        String workDir = config.text("work_dir");
        if (!workDir.isEmpty() && !workDir.startsWith("/")) {
            throw config.invalid("work_dir", "must be an absolute path");
        }
        return new TaskProgram(words, workDir, variables);
    }
}
