package dev.caravan.cli.jobfile;

import dev.caravan.jobspec.JobSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** These options set the variables of a job file. */
public final class JobFileOptions {
    @Option(
            names = {"-var", "--var"},
            paramLabel = "NAME=VALUE",
            description = "Set a variable. This beats -var-file, which beats NOMAD_VAR_NAME.")
    Map<String, String> flags = new LinkedHashMap<>();

    @Option(
            names = {"-var-file", "--var-file"},
            paramLabel = "FILE",
            description = "Set variables from a file. A later file beats an earlier one.")
    List<Path> varFiles = new ArrayList<>();

    /** Reads and checks a job, or throws {@code InvalidJob}. The path "-" is standard input. */
    public CheckedJobFile read(Path file) {
        List<JobSource.VarFile> values = varFiles.stream()
                .map(each -> new JobSource.VarFile(UserFiles.name(each), UserFiles.read(each)))
                .toList();
        // As in Nomad, file() starts from the working directory, not from the job file.
        Path folder = Path.of("");
        return CheckedJobFile.of(
                new JobSource(UserFiles.name(file), UserFiles.read(file), values, flags, System.getenv(), folder));
    }
}
