package dev.caravan.cli.api;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.model.id.JobKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An id lookup finds what a prefix of an id means. A job's whole id wins over longer ids that start with it. */
public final class IdLookup {
    private static final int SHOWN = 10;

    public sealed interface Found {
        record OfJob(ApiJob job) implements Found {}

        record OfAllocation(ApiAllocation allocation) implements Found {}
    }

    private IdLookup() {}

    public static ApiJob job(ApiClient api, String prefix) {
        return only(jobs(api, prefix), "job", prefix, api, IdLookup::label);
    }

    /** A job that a restored database does not know is found too, by its whole id, while its work runs. */
    public static JobKey jobOrItsWork(ApiClient api, String prefix) {
        List<ApiJob> jobs = jobs(api, prefix);
        if (jobs.stream().noneMatch(job -> job.id().equals(prefix))
                && !api.namespace().equals("*")
                && api.get(ApiClient.jobPath(prefix) + "/allocations").list(ApiAllocation.class).stream()
                        .anyMatch(it -> it.isActive() && it.desiredStatus().equals("run"))) {
            return new JobKey(api.namespace(), prefix);
        }
        ApiJob job = only(jobs, "job", prefix, api, IdLookup::label);
        return new JobKey(job.namespace(), job.id());
    }

    public static Found jobOrAllocation(ApiClient api, String prefix) {
        var found = new ArrayList<Found>();
        List<ApiJob> jobs = jobs(api, prefix);
        jobs.forEach(job -> found.add(new Found.OfJob(job)));
        if (jobs.stream().noneMatch(job -> job.id().equals(prefix))) {
            allocations(api, prefix).forEach(allocation -> found.add(new Found.OfAllocation(allocation)));
        }
        return only(found, "job or allocation", prefix, api, each -> switch (each) {
            case Found.OfJob(ApiJob job) -> label(job);
            case Found.OfAllocation(ApiAllocation allocation) ->
                "allocation " + allocation.id() + " " + allocation.name();
        });
    }

    private record Named(String id, String name) {}

    /** Returns the whole id of what the noun names, such as a {@code deployment}. */
    public static String id(ApiClient api, String noun, String prefix) {
        return onlyNamed(api, noun, prefix, it -> it.id().startsWith(prefix));
    }

    /** Returns the id of the node that has this name, or whose id starts so. */
    public static String node(ApiClient api, String wanted) {
        return onlyNamed(
                api, "node", wanted, it -> it.name().equals(wanted) || it.id().startsWith(wanted));
    }

    private static String onlyNamed(ApiClient api, String noun, String wanted, Predicate<Named> matches) {
        if (wanted.isEmpty()) {
            throw new CommandFailure("say which " + noun + ".");
        }
        List<Named> found = api.get("/" + noun + "s").list(Named.class).stream()
                .filter(matches)
                .toList();
        return only(found, noun, wanted, api, it -> it.id() + " " + it.name()).id();
    }

    private static String label(ApiJob job) {
        return "job " + job.id() + " in " + job.namespace();
    }

    private static List<ApiJob> jobs(ApiClient api, String prefix) {
        if (prefix.isEmpty()) {
            throw new CommandFailure("the id is empty.");
        }
        List<ApiJob> jobs =
                api.get("/jobs?prefix=" + HttpEndpoint.escape(prefix)).list(ApiJob.class);
        List<ApiJob> exact =
                jobs.stream().filter(job -> job.id().equals(prefix)).toList();
        return exact.isEmpty() ? jobs : exact;
    }

    private static List<ApiAllocation> allocations(ApiClient api, String prefix) {
        if (!prefix.matches("[0-9a-f]{2,8}|[0-9a-f]{8}-[-0-9a-f]*")) {
            return List.of();
        }
        // Nomad takes only whole bytes of an id.
        String bytes = prefix.substring(0, Math.min(8, prefix.length() / 2 * 2));
        return api.get("/allocations?prefix=" + bytes).list(ApiAllocation.class).stream()
                .filter(allocation -> allocation.id().startsWith(prefix))
                .toList();
    }

    private static <T> T only(List<T> matches, String noun, String prefix, ApiClient api, Function<T, String> label) {
        if (matches.isEmpty()) {
            throw new CommandFailure("no %s in the namespace \"%s\" has an id that starts with \"%s\"."
                    .formatted(noun, api.namespace(), prefix));
        }
        if (matches.size() > 1) {
            String list = matches.stream().limit(SHOWN).map(label).collect(Collectors.joining("\n  "));
            String more = matches.size() > SHOWN ? "\n  and " + (matches.size() - SHOWN) + " more" : "";
            throw new CommandFailure("\"" + prefix + "\" starts more than one id:\n  " + list + more);
        }
        return matches.getFirst();
    }
}
