package dev.caravan.agent.templates;

import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.templates.Rendition.Changed;
import dev.caravan.agent.templates.Rendition.Outcome;
import dev.caravan.agent.templates.watch.TaskData;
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

/** Brings one task's files in line with its data, and keeps the books on them. One thread uses it at a time. */
final class Renderer {
    private static final Duration WRITE_AGAIN = Duration.ofSeconds(2);

    private final Map<Rendition, Map<String, String>> variables = new LinkedHashMap<>();
    private final TaskContext task;
    private final TaskData data;
    private final Notices notices;
    private final List<Rendition> renditions;
    private Books books;
    private Books saved;

    Renderer(TaskContext task, TaskData data, Notices notices, List<Rendition> renditions, Stored<Books> note) {
        this.task = task;
        this.data = data;
        this.notices = notices;
        this.renditions = renditions;
        saved = note.value().orElseGet(() -> Books.opened(UUID.randomUUID() + "" + UUID.randomUUID()));
        books = note.damaged()
                ? saved.withUnknown(renditions.stream().map(Rendition::name).toList())
                : saved;
        renditions.forEach(it -> variables.put(it, books.hasFile(it.name()) ? it.variablesOnDisk() : Map.of()));
    }

    /** Takes over from the renderer of the run before, whose variables are surer than files that the task could change. */
    void succeed(Renderer earlier) {
        List<Map<String, String>> known = List.copyOf(earlier.variables.values());
        for (int i = 0; i < Math.min(known.size(), renditions.size()); i++) {
            variables.put(renditions.get(i), known.get(i));
        }
    }

    /**
     * Writes every file for a start, or none. A file from an earlier run will do when its data cannot be had.
     *
     * @param anew whether to render even what has not changed
     * @return false while it must wait for data
     */
    boolean prepare(boolean anew) throws HookFailure, IOException {
        Set<Rendition> onDisk = new HashSet<>();
        for (Rendition each : renditions) {
            if (books.hasFile(each.name()) && exists(each)) {
                onDisk.add(each);
            }
        }
        Pass pass = render(each -> anew || !onDisk.contains(each));
        var blockers = new HashMap<TemplateQuery, String>();
        boolean ready = true;
        for (Rendition each : renditions) {
            if (pass.of(each) instanceof Rendition.Broken broken && !onDisk.contains(each)) {
                throw HookFailure.lasting(Notices.FAILED, broken.reason());
            } else if (pass.of(each) instanceof Rendition.Waiting waiting) {
                Map<TemplateQuery, String> reasons = pass.reasons(waiting.missing());
                if (!onDisk.contains(each) || reasons.isEmpty()) {
                    requireNoRefusal(each, waiting.missing());
                    ready = false;
                    blockers.putAll(reasons);
                }
            }
        }
        if (!ready) {
            notices.waiting(blockers, false);
            return false;
        }
        writeForStart(pass.changes());
        return true;
    }

    /**
     * Beside a running task, where nothing that goes wrong is fatal.
     *
     * @return when to come again even if no data changes
     */
    Optional<Instant> update(long nanoTime) throws InterruptedException {
        Pass pass = render(_ -> false);
        if (!pass.changes().isEmpty()) {
            data.catchUp(nanoTime);
            pass = render(_ -> false);
        }
        Instant now = Instant.now();
        var later = new ArrayList<Instant>();
        var problems = new HashSet<>(pass.errors());
        pass.changes().forEach((rendition, change) -> {
            Instant due = rendition.due(change, now);
            try {
                if (due.isAfter(now)) {
                    later.add(due);
                } else {
                    write(rendition, change);
                    save();
                }
            } catch (IOException e) {
                problems.add(rendition.failure("it cannot be written: " + e.getMessage()));
                later.add(now.plus(WRITE_AGAIN));
            }
        });
        // The end of the run shows as a failure to write.
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        publishVariables();
        notices.broken(problems);
        notices.waiting(pass.absent(), true);
        notices.stale(pass.troubles());
        return later.stream().min(Instant::compareTo);
    }

    List<Rendition> owed() {
        return renditions.stream()
                .filter(it ->
                        books.isOwed(it.name()) && !it.block().changeMode().equals("noop"))
                .toList();
    }

    void delivered(List<Rendition> paid) throws IOException {
        paid.forEach(it -> books = books.delivered(it.name()));
        save();
    }

    void publishVariables() {
        var all = new HashMap<String, String>();
        variables.values().forEach(all::putAll);
        task.setVariables(all);
    }

    private void requireNoRefusal(Rendition rendition, Set<TemplateQuery> missing) throws HookFailure {
        Optional<String> refusal =
                missing.stream().flatMap(query -> data.refusal(query).stream()).findFirst();
        if (refusal.isPresent()) {
            throw HookFailure.lasting(Notices.FAILED, rendition.failure(refusal.get()));
        }
    }

    private void writeForStart(Map<Rendition, Changed> changes) throws HookFailure, IOException {
        for (Map.Entry<Rendition, Changed> change : changes.entrySet()) {
            try {
                write(change.getKey(), change.getValue());
            } catch (IOException e) {
                throw unwritable(change.getKey(), e);
            }
        }
        publishVariables();
        delivered(renditions);
    }

    private static boolean exists(Rendition rendition) throws HookFailure {
        try {
            return rendition.fileExists();
        } catch (IOException e) {
            throw unwritable(rendition, e);
        }
    }

    private static HookFailure unwritable(Rendition rendition, IOException e) {
        String reason = rendition.failure("it cannot be written: " + e.getMessage());
        return e instanceof TaskFiles.Escape
                ? HookFailure.lasting(Notices.FAILED, reason)
                : HookFailure.passing(Notices.FAILED, reason);
    }

    private void write(Rendition rendition, Changed change) throws IOException {
        if (books.hasFile(rendition.name())) {
            books = books.writing(rendition.name());
            save();
        }
        rendition.write(change);
        books = books.written(rendition.name(), change.digest(), change.renderedAt());
        variables.put(rendition, change.variables());
    }

    private void save() throws IOException {
        if (!books.equals(saved)) {
            task.remember(books);
            saved = books;
        }
    }

    private Pass render(Predicate<Rendition> forced) {
        Map<TemplateQuery, String> troubles = data.troubles();
        Map<TemplateQuery, QueryAnswer> answers = data.answers();
        var outcomes = new LinkedHashMap<Rendition, Outcome>();
        renditions.forEach(each -> outcomes.put(each, each.render(answers, books, forced.test(each))));
        data.follow(renditions.stream().flatMap(it -> it.asked().stream()).collect(Collectors.toSet()));
        return new Pass(outcomes, answers, troubles);
    }
}
