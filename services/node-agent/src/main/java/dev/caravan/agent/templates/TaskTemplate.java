package dev.caravan.agent.templates;

import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.budget.TaskBudget;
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

    /** These are the things that a template keeps in the task's budget. */
    private enum Part {
        SYNTAX,
        QUERIES,
        VARIABLES
    }

    /** The key holds the template's place, so that the next run's template takes over what this one paid for. */
    private record BudgetKey(int index, Part part) {}

    private static final int OWN_BYTES = 2048;
    private static final int QUERY_BYTES = 200;

    /** Parsing takes up to this much heap for each byte, if every byte is a token. */
    private static final int HEAP_A_BYTE = 128;

    private final int index;
    private final TaskBudget budget;
    private final dev.caravan.model.job.Template block;
    private final String destination;
    private final TaskFiles files;
    private final GoTemplate template;
    private final GoTemplate.Options options;
    private final TaskEnvironment environment;
    private Set<TemplateQuery> asked = Set.of();
    private @Nullable Quiescence held;

    /**
     * @param index the block's place among the task's
     * @param anew whether to read a {@code source} again, although a copy was kept
     */
    TaskTemplate(int index, TaskContext task, TaskEnvironment environment, Set<String> disabled, boolean anew)
            throws HookFailure, IOException, InterruptedException {
        this.index = index;
        this.environment = environment;
        block = task.task().templates().get(index);
        budget = task.budget();
        files = task.files();
        destination = environment.interpolate(block.destPath());
        options = new GoTemplate.Options(block.errMissingKey(), disabled);
        try {
            files.resolve(destination);
            template = parse(task.scratch().resolve("template-" + index), anew);
        } catch (TemplateException | TaskFiles.Escape | OverBudget e) {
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
    Outcome render(
            Map<TemplateQuery, QueryAnswer> answers, RenderedFiles rendered, boolean force, RenderAllowance allowance) {
        try {
            return renderWithin(answers, rendered, force, allowance);
        } catch (OverBudget | EnvFile.Malformed e) {
            return new Broken(failure(String.valueOf(e.getMessage())));
        }
    }

    private Outcome renderWithin(
            Map<TemplateQuery, QueryAnswer> answers, RenderedFiles rendered, boolean force, RenderAllowance allowance)
            throws OverBudget, EnvFile.Malformed {
        RenderedFiles.FileState state = rendered.stateOf(name());
        boolean standing = !force && rendered.hasFile(name());
        if (standing && block.once() && !state.written().isEmpty()) {
            ask(Set.of());
            return new Current();
        }
        // The template is first run at the time of the last rendering, so that a timestamp alone is never a change.
        if (standing
                && run(answers, rendered, Instant.ofEpochMilli(state.renderedAtMillis()), allowance)
                        instanceof RenderResult.Done done
                && digest(done, rendered).equals(state.written())) {
            ask(done.asked());
            allowance.addOutput(done.bytes().length());
            held = null;
            return new Current();
        }
        Instant now = (held == null || force ? Instant.now() : held.since()).truncatedTo(ChronoUnit.MILLIS);
        return outcome(run(answers, rendered, now, allowance), rendered, now, allowance);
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
    Map<String, String> variablesOnDisk() throws InterruptedException {
        if (!block.envvars()) {
            return Map.of();
        }
        try {
            int size = (int) Math.min(Files.size(files.resolve(destination)), EnvFile.MOST_BYTES);
            try (var _ = budget.awaitWork((long) size * EnvFile.HEAP_A_BYTE)) {
                return variables(files.read(destination, size).orElse(new byte[0]));
            }
        } catch (IOException | EnvFile.Malformed | OverBudget _) {
            return Map.of();
        }
    }

    private Outcome outcome(RenderResult rendering, RenderedFiles rendered, Instant now, RenderAllowance allowance)
            throws OverBudget, EnvFile.Malformed {
        var all = new HashSet<>(rendering.asked());
        if (!(rendering instanceof RenderResult.Done) && asked.size() <= TemplateLimits.QUERIES) {
            all.addAll(asked);
        }
        ask(all);
        return switch (rendering) {
            case RenderResult.Waiting waiting -> new Waiting(waiting.missing());
            case RenderResult.Failed failed ->
                new Broken(failure(String.valueOf(failed.error().getMessage())));
            case RenderResult.Done done -> {
                long size = done.bytes().length();
                allowance.addOutput(size);
                if (block.envvars() && size > EnvFile.MOST_BYTES) {
                    throw new OverBudget("its variables pass the limit of " + (EnvFile.MOST_BYTES >> 20) + " MiB");
                }
                allowance.spend(block.envvars() ? size * EnvFile.HEAP_A_BYTE : 0);
                yield new Changed(
                        done, digest(done, rendered), now, block.envvars() ? variables(done.content()) : Map.of());
            }
        };
    }

    private Map<String, String> variables(byte[] content) throws EnvFile.Malformed, OverBudget {
        Map<String, String> variables = EnvFile.parse(content);
        budget.keep(new BudgetKey(index, Part.VARIABLES), TaskBudget.bytesOf(variables));
        return variables;
    }

    private void ask(Set<TemplateQuery> queries) throws OverBudget {
        // A query's text is held again by its watch, as a URL.
        budget.keep(
                new BudgetKey(index, Part.QUERIES),
                queries.stream().mapToLong(it -> QUERY_BYTES + 4L * length(it)).sum());
        asked = queries;
    }

    private static int length(TemplateQuery query) {
        return query.toString().length()
                + (query instanceof TemplateQuery.SecretWrite write
                        ? write.arguments().toString().length()
                        : 0);
    }

    private RenderResult run(
            Map<TemplateQuery, QueryAnswer> answers, RenderedFiles rendered, Instant now, RenderAllowance allowance)
            throws OverBudget {
        return allowance.render(
                template, new RenderInputs(answers, environment::lookup, now, rendered.seed() + name()), options);
    }

    /** @param copy where a {@code source} is kept as it was first read, since the task may change or delete it */
    private GoTemplate parse(Path copy, boolean anew)
            throws IOException, HookFailure, OverBudget, InterruptedException {
        boolean embedded = !block.embeddedTmpl().isEmpty();
        boolean copied = !embedded && !anew && Files.exists(copy);
        String source = environment.interpolate(block.sourcePath());
        long size = embedded
                ? block.embeddedTmpl().length()
                : (copied ? copy : files.resolve(source)).toFile().length();
        try (var _ = budget.awaitWork(size * HEAP_A_BYTE)) {
            byte[] text = embedded
                    ? block.embeddedTmpl().getBytes(StandardCharsets.UTF_8)
                    : copied ? Files.readAllBytes(copy) : readSource(source, size, copy);
            GoTemplate parsed = GoTemplate.parse(text, block.leftDelim(), block.rightDelim());
            budget.keep(new BudgetKey(index, Part.SYNTAX), OWN_BYTES + 2L * destination.length() + parsed.heapBytes());
            return parsed;
        }
    }

    private byte[] readSource(String source, long size, Path copy) throws IOException, HookFailure {
        byte[] text = files.read(
                        source,
                        Math.clamp(size, (int) (TaskBudget.SMALL_WORK_BYTES / HEAP_A_BYTE), TemplateLimits.BYTES))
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
