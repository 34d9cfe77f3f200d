package dev.caravan.cli.jobfile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.jobspec.ParsedJob;
import dev.caravan.jobspec.ReadJob;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A checked job file has passed every check that needs no server. */
public final class CheckedJobFile {
    private final JobSource source;
    private final ParsedJob parsed;
    private final ReadJob checked;

    private CheckedJobFile(JobSource source, ParsedJob parsed, ReadJob checked) {
        this.source = source;
        this.parsed = parsed;
        this.checked = checked;
    }

    static CheckedJobFile of(JobSource source) {
        ParsedJob parsed = JobFiles.parse(source);
        return new CheckedJobFile(source, parsed, parsed.read(new JobContext(parsed.region(), null)));
    }

    public String id() {
        return checked.job().id();
    }

    public List<String> warnings() {
        return checked.warnings();
    }

    /** Returns the namespace, if the file names one. */
    public Optional<String> namespace() {
        return Optional.of(json().path("Namespace").asText("")).filter(name -> !name.isEmpty());
    }

    /** Returns the job as written, without defaults: those are the server's to apply. */
    public JsonNode json() {
        return Json.read(parsed.json(false), JsonNode.class);
    }

    /**
     * Returns the source that the server keeps with the version. Values from the environment, often secrets, are left
     * out.
     */
    public Map<String, Object> submission() {
        String variables =
                source.varFiles().stream().map(JobSource.VarFile::text).collect(Collectors.joining("\n"));
        return Map.of(
                "Source",
                source.text(),
                "Format",
                parsed.format(),
                "VariableFlags",
                source.flags(),
                "Variables",
                variables);
    }

    /**
     * Shows the warnings of this file, and any further ones in a server's answer. The server repeats the file's own,
     * but after a path into the JSON and not a place in the file.
     */
    public void warn(String fromServer, Terminal terminal) {
        warnings().forEach(terminal::warning);
        fromServer
                .lines()
                .map(line -> line.strip().replaceFirst("^\\* ", ""))
                .filter(line -> !line.isEmpty() && !line.matches("\\d+ warnings?(\\(s\\))?:"))
                .filter(line ->
                        warnings().stream().noneMatch(own -> own.endsWith(line.substring(line.indexOf(": ") + 1))))
                .forEach(terminal::warning);
    }
}
