package dev.caravan.agent.templates;

import dev.caravan.agent.budget.WorkSlot;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.templates.TaskTemplate.Changed;
import dev.caravan.agent.templates.TaskTemplate.Outcome;
import dev.caravan.agent.templates.watch.TemplateData;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A template renderer brings one task's files in line with its data, and notes what each holds. One thread uses it at a
 * time.
 */
final class TemplateRenderer {
    private static final Duration WRITE_AGAIN = Duration.ofSeconds(2);

    /** So little output needs no slot while it is written, and many tasks can then wait for the disk together. */
    private static final int OUTPUT_WITHOUT_SLOT = 16 << 10;

    private final Map<TaskTemplate, Map<String, String>> variables = new LinkedHashMap<>();
    private final TaskContext task;
    private final TemplateData data;
    private final TemplateEvents events;
    private final List<TaskTemplate> templates;
    private RenderedFiles rendered;
    private RenderedFiles saved;

    TemplateRenderer(
            TaskContext task,
            TemplateData data,
            TemplateEvents events,
            List<TaskTemplate> templates,
            Stored<RenderedFiles> note)
            throws InterruptedException {
        this.task = task;
        this.data = data;
        this.events = events;
        this.templates = templates;
        saved = note.value().orElseGet(() -> RenderedFiles.empty(UUID.randomUUID() + "" + UUID.randomUUID()));
        rendered = note.damaged()
                ? saved.withUnknown(templates.stream().map(TaskTemplate::name).toList())
                : saved;
        for (TaskTemplate each : templates) {
            variables.put(each, rendered.hasFile(each.name()) ? each.variablesOnDisk() : Map.of());
        }
    }

    /** Takes over from the renderer of the run before, whose variables are surer than files that the task could change. */
    void takeOverFrom(TemplateRenderer earlier) {
        List<Map<String, String>> known = List.copyOf(earlier.variables.values());
        for (int i = 0; i < Math.min(known.size(), templates.size()); i++) {
            variables.put(templates.get(i), known.get(i));
        }
    }

    /**
     * Writes every file for a start, or none. A file from an earlier run will do when its data cannot be had.
     *
     * @param anew whether to render even what has not changed
     * @return false while it must wait for data
     */
    boolean prepare(boolean anew) throws HookFailure, IOException, InterruptedException {
        Set<TaskTemplate> onDisk = new HashSet<>();
        for (TaskTemplate each : templates) {
            if (rendered.hasFile(each.name()) && exists(each)) {
                onDisk.add(each);
            }
        }
        try (RenderPass pass = render(each -> anew || !onDisk.contains(each))) {
            return prepare(pass, onDisk);
        }
    }

    private boolean prepare(RenderPass pass, Set<TaskTemplate> onDisk) throws HookFailure, IOException {
        var blockers = new HashMap<TemplateQuery, String>();
        boolean ready = true;
        for (TaskTemplate each : templates) {
            if (pass.of(each) instanceof TaskTemplate.Broken broken && !onDisk.contains(each)) {
                throw HookFailure.permanent(TemplateEvents.FAILED, broken.reason());
            } else if (pass.of(each) instanceof TaskTemplate.Waiting waiting) {
                Map<TemplateQuery, String> reasons = pass.reasons(waiting.missing());
                if (!onDisk.contains(each) || reasons.isEmpty()) {
                    requireNoDenial(each, waiting.missing());
                    ready = false;
                    blockers.putAll(reasons);
                }
            }
        }
        if (!ready) {
            events.waiting(blockers, false);
            return false;
        }
        writeForStart(pass.changes());
        return true;
    }

    /**
     * Rewrites the changed files of a running task. Nothing that goes wrong here is fatal.
     *
     * @return when to come again even if no data changes
     */
    Optional<Instant> update(long nanoTime) throws InterruptedException {
        if (finishIfUnchanged()) {
            return Optional.empty();
        }
        data.catchUp(nanoTime);
        try (RenderPass pass = render(_ -> false)) {
            return update(pass);
        }
    }

    /** Returns false if a file has changed. The pass is then dropped, so that it holds no memory during a catch-up. */
    private boolean finishIfUnchanged() throws InterruptedException {
        try (RenderPass pass = render(_ -> false)) {
            boolean unchanged = pass.changes().isEmpty();
            if (unchanged) {
                update(pass);
            }
            return unchanged;
        }
    }

    private Optional<Instant> update(RenderPass pass) throws InterruptedException {
        Instant now = Instant.now();
        var later = new ArrayList<Instant>();
        var problems = new HashSet<>(pass.errors());
        pass.changes().forEach((template, change) -> {
            Instant due = template.due(change, now);
            try {
                if (due.isAfter(now)) {
                    later.add(due);
                } else {
                    write(template, change);
                    save();
                }
            } catch (IOException e) {
                problems.add(template.failure("it cannot be written: " + e.getMessage()));
                later.add(now.plus(WRITE_AGAIN));
            }
        });
        // The end of the run shows as a failure to write.
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        publishVariables();
        events.broken(problems);
        events.waiting(pass.absent(), true);
        events.stale(pass.failures());
        return later.stream().min(Instant::compareTo);
    }

    List<TaskTemplate> owed() {
        return templates.stream()
                .filter(it ->
                        rendered.isOwed(it.name()) && !it.block().changeMode().equals("noop"))
                .toList();
    }

    void delivered(List<TaskTemplate> done) throws IOException {
        done.forEach(it -> rendered = rendered.delivered(it.name()));
        save();
    }

    void publishVariables() {
        var all = new HashMap<String, String>();
        variables.values().forEach(all::putAll);
        task.setVariables(all);
    }

    private void requireNoDenial(TaskTemplate template, Set<TemplateQuery> missing) throws HookFailure {
        Optional<String> denial =
                missing.stream().flatMap(query -> data.denial(query).stream()).findFirst();
        if (denial.isPresent()) {
            throw HookFailure.permanent(TemplateEvents.FAILED, template.failure(denial.get()));
        }
    }

    private void writeForStart(Map<TaskTemplate, Changed> changes) throws HookFailure, IOException {
        for (Map.Entry<TaskTemplate, Changed> change : changes.entrySet()) {
            try {
                write(change.getKey(), change.getValue());
            } catch (IOException e) {
                throw unwritable(change.getKey(), e);
            }
        }
        publishVariables();
        delivered(templates);
    }

    private static boolean exists(TaskTemplate template) throws HookFailure {
        try {
            return template.fileExists();
        } catch (IOException e) {
            throw unwritable(template, e);
        }
    }

    private static HookFailure unwritable(TaskTemplate template, IOException e) {
        String reason = template.failure("it cannot be written: " + e.getMessage());
        return e instanceof TaskFiles.Escape
                ? HookFailure.permanent(TemplateEvents.FAILED, reason)
                : HookFailure.retryable(TemplateEvents.FAILED, reason);
    }

    private void write(TaskTemplate template, Changed change) throws IOException {
        if (rendered.hasFile(template.name())) {
            rendered = rendered.writing(template.name());
            save();
        }
        template.write(change);
        rendered = rendered.written(template.name(), change.digest(), change.renderedAt());
        variables.put(template, change.variables());
    }

    private void save() throws IOException {
        if (!rendered.equals(saved)) {
            task.saveNote(rendered);
            saved = rendered;
        }
    }

    private RenderPass render(Predicate<TaskTemplate> forced) throws InterruptedException {
        try {
            return render(forced, RenderAllowance.small());
        } catch (RenderAllowance.TooSmall _) {
            return render(forced, RenderAllowance.large());
        }
    }

    private RenderPass render(Predicate<TaskTemplate> forced, RenderAllowance allowance) throws InterruptedException {
        WorkSlot slot = task.budget().awaitWork(allowance.workLeft());
        boolean keepsSlot = false;
        try {
            Map<TemplateQuery, String> failures = data.failures();
            Map<TemplateQuery, QueryAnswer> answers = data.answers();
            var outcomes = new LinkedHashMap<TaskTemplate, Outcome>();
            templates.forEach(each -> outcomes.put(each, each.render(answers, rendered, forced.test(each), allowance)));
            data.follow(templates.stream().flatMap(it -> it.asked().stream()).collect(Collectors.toSet()));
            var pass = new RenderPass(outcomes, answers, failures, slot);
            keepsSlot = pass.outputBytes() > OUTPUT_WITHOUT_SLOT;
            return pass;
        } finally {
            if (!keepsSlot) {
                slot.close();
            }
        }
    }
}
