package dev.caravan.agent.templates;

import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.model.json.Digest;
import dev.caravan.template.GoTemplate;
import dev.caravan.template.RenderResult;
import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.RenderInputs;
import dev.caravan.template.query.TemplateQuery;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A task template is one {@code template} block of one task: its text, its file, and the queries that it last asked.
 */
final class TaskTemplate {
    sealed interface Outcome {}

    /** The file holds what the template gives. */
    record Current() implements Outcome {}

    /** @param variables none unless the block has {@code env} */
    record Changed(RenderResult.Done done, String digest, Instant renderedAt, Map<String, String> variables)
            implements Outcome {
        @Override
        public String toString() {
            return "Changed";
        }
    }

    record Waiting(Set<TemplateQuery> missing) implements Outcome {}

    record Broken(String reason) implements Outcome {}

    private final dev.caravan.model.job.Template block;
    private final String destination;
    private final TaskFiles files;
    private final GoTemplate template;
    private final GoTemplate.Options options;
    private final TaskEnvironment environment;
    private Set<TemplateQuery> asked = Set.of();
    private @Nullable Quiescence held;

    /**
     * @param copy where a {@code source} is kept as it was first read, since the task may change or delete it
     * @param anew whether to read the source again all the same
     */
    TaskTemplate(dev.caravan.model.job.Template block, TaskContext task, Set<String> disabled, Path copy, boolean anew)
            throws HookFailure, IOException {
        this.block = block;
        files = task.files();
        environment = task.environment();
        destination = environment.interpolate(block.destPath());
        options = new GoTemplate.Options(block.errMissingKey(), disabled);
        try {
            files.resolve(destination);
            template = GoTemplate.parse(text(copy, anew), block.leftDelim(), block.rightDelim());
        } catch (TemplateException | TaskFiles.Escape e) {
            throw HookFailure.permanent(TemplateEvents.FAILED, failure(String.valueOf(e.getMessage())));
        }
    }

    dev.caravan.model.job.Template block() {
        return block;
    }

    /** The name in the note and in events is the destination as the job writes it. */
    String name() {
        return block.destPath();
    }

    /**
     * Returns the queries to watch. A rendering that was cut short asked for less than it may need, so it adds to
     * these.
     */
    Set<TemplateQuery> asked() {
        return asked;
    }

    String failure(String reason) {
        return "Template " + name() + ": " + reason;
    }

    /** @param force whether to render as if there were no file yet */
    Outcome render(Map<TemplateQuery, QueryAnswer> answers, RenderedFiles rendered, boolean force) {
        RenderedFiles.FileState state = rendered.stateOf(name());
        boolean standing = !force && rendered.hasFile(name());
        if (standing && block.once() && !state.written().isEmpty()) {
            asked = Set.of();
            return new Current();
        }
        // The template is first run at the time of the last rendering, so that a timestamp alone is never a change.
        if (standing
                && run(answers, rendered, Instant.ofEpochMilli(state.renderedAtMillis()))
                        instanceof RenderResult.Done done
                && digest(done, rendered).equals(state.written())) {
            asked = done.asked();
            held = null;
            return new Current();
        }
        Instant now = (held == null || force ? Instant.now() : held.since()).truncatedTo(ChronoUnit.MILLIS);
        return outcome(run(answers, rendered, now), rendered, now);
    }

    /** Returns when the change may be written, by the block's {@code wait}. */
    Instant due(Changed change, Instant now) {
        held = Quiescence.after(held, change.digest(), now);
        return held.due(block.quiescence());
    }

    void write(Changed change) throws IOException {
        var owner = new Owner(id(block.uid()), id(block.gid()));
        int mode = Integer.parseInt(block.perms().isEmpty() ? "644" : block.perms(), 8) & 0777;
        files.replace(destination, change.done().content(), mode, owner);
        held = null;
    }

    boolean fileExists() throws IOException {
        return Files.isRegularFile(files.resolve(destination));
    }

    /**
     * Reads the variables for a new agent, which has not rendered the file itself. A file that the task has spoilt
     * gives nothing.
     */
    Map<String, String> variablesOnDisk() {
        try {
            return block.envvars()
                    ? EnvFile.parse(
                            files.read(destination, TemplateLimits.BYTES).orElse(new byte[0]))
                    : Map.of();
        } catch (IOException | EnvFile.Malformed _) {
            return Map.of();
        }
    }

    private Outcome outcome(RenderResult rendering, RenderedFiles rendered, Instant now) {
        var all = new HashSet<>(rendering.asked());
        if (!(rendering instanceof RenderResult.Done) && asked.size() <= TemplateLimits.QUERIES) {
            all.addAll(asked);
        }
        asked = all;
        try {
            return switch (rendering) {
                case RenderResult.Waiting waiting -> new Waiting(waiting.missing());
                case RenderResult.Failed failed ->
                    new Broken(failure(String.valueOf(failed.error().getMessage())));
                case RenderResult.Done done ->
                    new Changed(
                            done,
                            digest(done, rendered),
                            now,
                            block.envvars() ? EnvFile.parse(done.content()) : Map.of());
            };
        } catch (EnvFile.Malformed e) {
            return new Broken(failure(String.valueOf(e.getMessage())));
        }
    }

    private RenderResult run(Map<TemplateQuery, QueryAnswer> answers, RenderedFiles rendered, Instant now) {
        return template.render(new RenderInputs(answers, environment::lookup, now, rendered.seed() + name()), options);
    }

    private byte[] text(Path copy, boolean anew) throws IOException, HookFailure {
        if (!block.embeddedTmpl().isEmpty()) {
            return block.embeddedTmpl().getBytes(StandardCharsets.UTF_8);
        } else if (!anew && Files.exists(copy)) {
            return Files.readAllBytes(copy);
        }
        String source = environment.interpolate(block.sourcePath());
        byte[] text = files.read(source, TemplateLimits.BYTES)
                .orElseThrow(() -> HookFailure.retryable(
                        TemplateEvents.FAILED, failure("its source " + source + " does not exist")));
        Disk.folder(Objects.requireNonNull(copy.getParent()), 0700);
        Disk.replaceDurably(copy, text);
        return text;
    }

    private static int id(@Nullable Integer given) {
        return given == null || given < 0 ? Owner.UNCHANGED : given;
    }

    private static String digest(RenderResult.Done done, RenderedFiles rendered) {
        var salted = new ByteArrayOutputStream();
        salted.writeBytes(rendered.seed().getBytes(StandardCharsets.UTF_8));
        salted.writeBytes(done.content());
        return Digest.of(salted.toByteArray());
    }
}
