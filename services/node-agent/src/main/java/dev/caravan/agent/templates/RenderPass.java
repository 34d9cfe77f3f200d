package dev.caravan.agent.templates;

import dev.caravan.agent.budget.WorkSlot;
import dev.caravan.agent.templates.TaskTemplate.Changed;
import dev.caravan.agent.templates.TaskTemplate.Outcome;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A render pass is all of a task's templates, rendered from one set of answers. Its slot covers its output. */
record RenderPass(
        Map<TaskTemplate, Outcome> outcomes,
        Map<TemplateQuery, QueryAnswer> answers,
        Map<TemplateQuery, String> failures,
        WorkSlot slot)
        implements AutoCloseable {
    @Override
    public void close() {
        slot.close();
    }

    long outputBytes() {
        return changes().values().stream()
                .mapToLong(it -> it.done().bytes().length())
                .sum();
    }

    Outcome of(TaskTemplate template) {
        return Objects.requireNonNull(outcomes.get(template));
    }

    Map<TaskTemplate, Changed> changes() {
        var changes = new LinkedHashMap<TaskTemplate, Changed>();
        outcomes.forEach((template, outcome) -> {
            if (outcome instanceof Changed change) {
                changes.put(template, change);
            }
        });
        return changes;
    }

    List<String> errors() {
        return outcomes.values().stream()
                .filter(TaskTemplate.Broken.class::isInstance)
                .map(it -> ((TaskTemplate.Broken) it).reason())
                .toList();
    }

    /**
     * Returns why each answer is missing: its source's failure, or empty if it does not exist. One under way is left
     * out.
     */
    Map<TemplateQuery, String> reasons(Set<TemplateQuery> missing) {
        var reasons = new HashMap<TemplateQuery, String>();
        missing.stream()
                .filter(query -> failures.containsKey(query) || answers.containsKey(query))
                .forEach(query -> reasons.put(query, failures.getOrDefault(query, "")));
        return reasons;
    }

    /** Returns what a template needs and its source says does not exist. */
    Map<TemplateQuery, String> absent() {
        var absent = new HashMap<TemplateQuery, String>();
        outcomes.values().forEach(outcome -> {
            if (outcome instanceof TaskTemplate.Waiting waiting) {
                waiting.missing().stream().filter(answers::containsKey).forEach(query -> absent.put(query, ""));
            }
        });
        return absent;
    }
}
