package dev.caravan.ledger.namespaces;

import dev.caravan.ledger.jobs.JobStatuses;
import dev.caravan.ledger.names.NameOwners;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** These rules create and delete namespaces. */
public final class NamespaceRules {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9-]{1,128}");
    private static final int MAX_DESCRIPTION = 256;
    private static final int MAX_META_BYTES = 16 * 1024;

    private NamespaceRules() {}

    public static Namespace put(Draft draft, String name, String description, Map<String, String> meta) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid("Name: a namespace's name is 1 to 128 letters, digits and dashes");
        }
        if (description.length() > MAX_DESCRIPTION) {
            throw Refusal.invalid("Description: longer than " + MAX_DESCRIPTION + " characters");
        }
        if (Json.bytes(meta).length > MAX_META_BYTES) {
            throw Refusal.invalid("Meta: a namespace's meta is limited to " + MAX_META_BYTES + " bytes");
        }
        NameOwners.requireValidReservations(draft.state(), name, meta);
        long created = draft.state().namespace(name).map(Namespace::createIndex).orElse(draft.index());
        var namespace = new Namespace(name, description, meta, created, draft.index());
        draft.put(Kind.NAMESPACE, namespace, Cause.INTERNAL);
        return namespace;
    }

    public static Namespace delete(Draft draft, String name) {
        if (name.equals(Namespace.DEFAULT)) {
            throw Refusal.invalid("the default namespace cannot be deleted");
        }
        Namespace namespace = draft.state().namespace(name).orElseThrow(() -> Refusal.notFound("namespace"));
        List<String> alive = draft.state()
                .table(Kind.JOB)
                .startingWith(name + "/")
                .filter(job -> JobStatuses.of(draft.state(), job) != JobStatus.DEAD)
                .map(JobOutline::id)
                .limit(5)
                .toList();
        if (!alive.isEmpty()) {
            throw Refusal.invalid("namespace \"" + name + "\" has non-terminal jobs: " + String.join(", ", alive));
        }
        if (draft.state()
                .table(Kind.VARIABLE)
                .startingWith(name + "/")
                .findAny()
                .isPresent()) {
            throw Refusal.invalid("namespace \"" + name + "\" holds variables: purge them first");
        }
        draft.remove(Kind.NAMESPACE, namespace, Cause.INTERNAL);
        return namespace;
    }
}
