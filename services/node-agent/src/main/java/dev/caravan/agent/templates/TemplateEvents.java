package dev.caravan.agent.templates;

import dev.caravan.template.query.TemplateQuery;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Template events tell a task's user what its templates wait for and what has gone wrong, each thing once. */
final class TemplateEvents {
    static final String TYPE = "Template";
    static final String FAILED = "Template Failed";

    private static final int MOST_NAMED = 5;
    private static final String KEPT = ". The task keeps its last file";

    private final BiConsumer<String, String> events;
    private Set<String> missing = Set.of();
    private Set<String> broken = Set.of();
    private Set<String> silentSources = Set.of();

    TemplateEvents(BiConsumer<String, String> events) {
        this.events = events;
    }

    /** @param reasons by query; empty where the thing simply does not exist */
    void waiting(Map<TemplateQuery, String> reasons, boolean hasFiles) {
        // A source that is away may give another reason at each try, and that is no news.
        Set<String> now = reasons.entrySet().stream()
                .map(it -> it.getKey().describe() + it.getValue().isEmpty())
                .collect(Collectors.toSet());
        if (!missing.containsAll(now)) {
            List<String> each = reasons.entrySet().stream()
                    .map(it -> it.getKey().describe() + (it.getValue().isEmpty() ? "" : " (" + it.getValue() + ")"))
                    .toList();
            events.accept(TYPE, "Missing: " + some(each) + (hasFiles ? KEPT : ""));
        }
        missing = now;
    }

    void broken(Set<String> reasons) {
        reasons.stream()
                .filter(it -> !broken.contains(it))
                .sorted()
                .limit(MOST_NAMED)
                .forEach(it -> events.accept(FAILED, it + KEPT));
        broken = reasons;
    }

    /** Gives one event when a source falls silent, however many queries that touches, and one when all answer again. */
    void stale(Map<TemplateQuery, String> failures) {
        Set<String> now = failures.keySet().stream().map(TemplateEvents::source).collect(Collectors.toSet());
        failures.entrySet().stream()
                .filter(it -> !silentSources.contains(source(it.getKey())))
                .collect(Collectors.toMap(it -> source(it.getKey()), it -> it, (first, _) -> first))
                .values()
                .forEach(it -> events.accept(
                        TYPE,
                        "The data is stale: " + it.getValue() + ", asked for "
                                + it.getKey().describe() + KEPT));
        if (now.isEmpty() && !silentSources.isEmpty()) {
            events.accept(TYPE, "The data is current again");
        }
        silentSources = now;
    }

    private static String source(TemplateQuery query) {
        return switch (query) {
            case TemplateQuery.Consul _ -> "consul";
            case TemplateQuery.Cluster _ -> "cluster";
            case TemplateQuery.Vault _ -> "vault";
            case TemplateQuery.Local _ -> "local";
        };
    }

    private static String some(Collection<String> all) {
        String first = all.stream().sorted().limit(MOST_NAMED).collect(Collectors.joining(", "));
        return all.size() > MOST_NAMED ? first + " and " + (all.size() - MOST_NAMED) + " more" : first;
    }
}
