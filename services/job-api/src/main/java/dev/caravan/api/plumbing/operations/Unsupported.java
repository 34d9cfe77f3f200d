package dev.caravan.api.plumbing.operations;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** This class lists Nomad's routes that are left out on purpose, each with what to use instead. */
public final class Unsupported {
    /** @param request matches the method, a space, and the path after {@code /v1/} */
    private record Gap(Pattern request, String feature, String instead) {}

    private static final String POSTGRESQL = "the state is in PostgreSQL, and any job-api takes writes";
    private static final String TOKENS = "make a token with `nomad acl token create -ttl`";

    private static final List<Gap> GAPS = List.of(
            gap(
                    "volumes?|plugins?",
                    "CSI and dynamic host volumes",
                    "declare a host volume in the node's settings, and see it with `nomad node status -verbose`"),
            gap("quotas?|quota-usages", "quotas", "keep teams apart with node pools"),
            gap("sentinel", "Sentinel policies", "limit who may run jobs with ACL policies"),
            gap("recommendations?", "sizing recommendations", "see a task's use with `nomad alloc status -stats`"),
            gap("operator/(license|utilization)", "licences and usage reports", "it needs neither"),
            gap("operator/(raft|autopilot)", "Raft and autopilot", POSTGRESQL),
            gap("operator/snapshot", "snapshots", "back up PostgreSQL and the key file"),
            gap("operator/upgrade-check", "upgrade checks", "`caravan validate` checks a job file"),
            gap("agent/(join|force-leave|keyring)", "gossip between servers", POSTGRESQL),
            gap("agent/servers", "changing a node's servers", "set job-api's address in the node's settings"),
            gap("agent/schedulers", "scheduler workers", "one scheduler is active, and others stand by"),
            gap(
                    "agent/(monitor|pprof|host)",
                    "reading a service's log or profile through the API",
                    "read its standard output, or scrape /v1/metrics"),
            gap("acl/(auth-methods?|binding-rules?|oidc|login)", "single sign-on", TOKENS),
            gap(
                    "acl/identity|client/identity",
                    "node identities and introduction tokens",
                    "a node joins with the join token"),
            gap("deployment/unblock", "multi-region deployments", "run the job in each cluster"),
            gap("client/allocation/[^/]+/pause", "task schedules", "use a periodic job, or `nomad job scale`"),
            gap("jobs/statuses", "the job list of Nomad's web UI", "read /v1/jobs"),
            gap("search/fuzzy", "fuzzy search", "search by prefix at /v1/search, or give a list a filter"),
            gap("evaluations/count", "counting evaluations", "list them at /v1/evaluations"),
            gap("node/[^/]+/evaluate", "evaluating a node", "use `nomad job eval`"),
            only(
                    "(PUT|POST|DELETE) job/.+/versions/[^/]+/tag",
                    "version tags",
                    "name versions by number; the last stable one is always kept"),
            only(
                    "DELETE evaluations",
                    "deleting evaluations",
                    "those of one job are merged, and `nomad system gc` collects the ended ones"));

    private Unsupported() {}

    /** @param path still escaped; a job's id may have been made one segment together with what follows it */
    public static Optional<String> reason(String method, String path) {
        if (!path.startsWith("/v1/")) {
            return Optional.empty();
        }
        String request = method + " " + path.substring("/v1/".length()).replace("%2F", "/");
        for (Gap gap : GAPS) {
            if (gap.request().matcher(request).matches()) {
                return Optional.of("not supported by Caravan: " + gap.feature() + "; " + gap.instead());
            }
        }
        return Optional.empty();
    }

    /** These paths and all below them, by any method. */
    private static Gap gap(String paths, String feature, String instead) {
        return only("\\w++ (" + paths + ")(/.*)?", feature, instead);
    }

    private static Gap only(String request, String feature, String instead) {
        return new Gap(Pattern.compile(request), feature, instead);
    }
}
