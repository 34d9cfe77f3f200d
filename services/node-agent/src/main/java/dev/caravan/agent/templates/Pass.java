package dev.caravan.agent.templates;

import dev.caravan.agent.templates.Rendition.Changed;
import dev.caravan.agent.templates.Rendition.Outcome;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** All of a task's templates, rendered from one snapshot. */
record Pass(
        Map<Rendition, Outcome> outcomes,
        Map<TemplateQuery, QueryAnswer> answers,
        Map<TemplateQuery, String> troubles) {
    Outcome of(Rendition rendition) {
        return Objects.requireNonNull(outcomes.get(rendition));
    }

    Map<Rendition, Changed> changes() {
        var changes = new LinkedHashMap<Rendition, Changed>();
        outcomes.forEach((rendition, outcome) -> {
            if (outcome instanceof Changed change) {
                changes.put(rendition, change);
            }
        });
        return changes;
    }

    List<String> errors() {
        return outcomes.values().stream()
                .filter(Rendition.Broken.class::isInstance)
                .map(it -> ((Rendition.Broken) it).reason())
                .toList();
    }

    /** Why each is missing: its source's trouble, or empty if it does not exist. One that is under way is left out. */
    Map<TemplateQuery, String> reasons(Set<TemplateQuery> missing) {
        var reasons = new HashMap<TemplateQuery, String>();
        missing.stream()
                .filter(query -> troubles.containsKey(query) || answers.containsKey(query))
                .forEach(query -> reasons.put(query, troubles.getOrDefault(query, "")));
        return reasons;
    }

    /** What a template needs and its source says does not exist. */
    Map<TemplateQuery, String> absent() {
        var absent = new HashMap<TemplateQuery, String>();
        outcomes.values().forEach(outcome -> {
            if (outcome instanceof Rendition.Waiting waiting) {
                waiting.missing().stream().filter(answers::containsKey).forEach(query -> absent.put(query, ""));
            }
        });
        return absent;
    }
}
