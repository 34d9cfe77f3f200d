package dev.caravan.api.plumbing.acl.routes;

import static dev.caravan.api.plumbing.acl.Capability.ALLOC_LIFECYCLE;
import static dev.caravan.api.plumbing.acl.Capability.DELETE_SERVICE_REGISTRATION;
import static dev.caravan.api.plumbing.acl.Capability.DISPATCH_JOB;
import static dev.caravan.api.plumbing.acl.Capability.EVALUATE_JOB;
import static dev.caravan.api.plumbing.acl.Capability.FAIL_DEPLOYMENT;
import static dev.caravan.api.plumbing.acl.Capability.FORCE_PERIODIC_JOB;
import static dev.caravan.api.plumbing.acl.Capability.GC_ALLOCATION;
import static dev.caravan.api.plumbing.acl.Capability.LIST_JOBS;
import static dev.caravan.api.plumbing.acl.Capability.LIST_SCALING_POLICIES;
import static dev.caravan.api.plumbing.acl.Capability.PARSE_JOB;
import static dev.caravan.api.plumbing.acl.Capability.PAUSE_DEPLOYMENT;
import static dev.caravan.api.plumbing.acl.Capability.PLAN_JOB;
import static dev.caravan.api.plumbing.acl.Capability.PROMOTE_DEPLOYMENT;
import static dev.caravan.api.plumbing.acl.Capability.READ_FS;
import static dev.caravan.api.plumbing.acl.Capability.READ_JOB;
import static dev.caravan.api.plumbing.acl.Capability.READ_JOB_SCALING;
import static dev.caravan.api.plumbing.acl.Capability.READ_LOGS;
import static dev.caravan.api.plumbing.acl.Capability.READ_SCALING_POLICY;
import static dev.caravan.api.plumbing.acl.Capability.REGISTER_JOB;
import static dev.caravan.api.plumbing.acl.Capability.REVERT_JOB;
import static dev.caravan.api.plumbing.acl.Capability.SCALE_JOB;
import static dev.caravan.api.plumbing.acl.Capability.SET_ALLOC_HEALTH_DEPLOYMENT;
import static dev.caravan.api.plumbing.acl.Capability.STABLE_JOB;
import static dev.caravan.api.plumbing.acl.Capability.SUBMIT_JOB;
import static dev.caravan.api.plumbing.acl.Policy.Area.AGENT;
import static dev.caravan.api.plumbing.acl.Policy.Area.NODE;
import static dev.caravan.api.plumbing.acl.Policy.Area.OPERATOR;
import static dev.caravan.api.plumbing.acl.routes.Needs.ALLOCATION;
import static dev.caravan.api.plumbing.acl.routes.Needs.ANYONE;
import static dev.caravan.api.plumbing.acl.routes.Needs.A_NODE;
import static dev.caravan.api.plumbing.acl.routes.Needs.A_SERVICE;
import static dev.caravan.api.plumbing.acl.routes.Needs.A_TOKEN;
import static dev.caravan.api.plumbing.acl.routes.Needs.DEPLOYMENT;
import static dev.caravan.api.plumbing.acl.routes.Needs.EVALUATION;
import static dev.caravan.api.plumbing.acl.routes.Needs.MANAGEMENT;
import static dev.caravan.api.plumbing.acl.routes.Needs.OPEN;
import static dev.caravan.api.plumbing.acl.routes.Needs.any;
import static dev.caravan.api.plumbing.acl.routes.Needs.exec;
import static dev.caravan.api.plumbing.acl.routes.Needs.jobInBody;
import static dev.caravan.api.plumbing.acl.routes.Needs.list;
import static dev.caravan.api.plumbing.acl.routes.Needs.pool;
import static dev.caravan.api.plumbing.acl.routes.Needs.reads;
import static dev.caravan.api.plumbing.acl.routes.Needs.services;
import static dev.caravan.api.plumbing.acl.routes.Needs.stopJob;
import static dev.caravan.api.plumbing.acl.routes.Needs.variable;
import static dev.caravan.api.plumbing.acl.routes.Needs.writes;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.ACTS;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.FORWARDED;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.NAMED_IN_BODY;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.NAMESPACED;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.ONLY_ASKS;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.PAGE;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.PROBE;
import static dev.caravan.api.plumbing.acl.routes.Rule.Trait.STREAMS;

import dev.caravan.api.features.unsupported.Unsupported;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.api.plumbing.acl.routes.Rule.Subject;
import dev.caravan.model.kind.Kind;
import java.util.Optional;

/** Every route, and its rule. One that is not here is for management tokens alone, or for the control plane. */
public final class RouteTable {
    /** @param name the path's first variable part, decoded */
    public record Match(Rule rule, String name) {}

    private static final RouteTable TABLE = new RouteTable();

    private final PathTree<Rule> get = new PathTree<>();
    private final PathTree<Rule> put = new PathTree<>();
    private final PathTree<Rule> delete = new PathTree<>();

    private RouteTable() {
        open();
        jobs();
        work();
        allocationsOnNodes();
        nodes();
        servicesAndVariables();
        cluster();
        acl();
        pages();
        internal();
    }

    /** @param path normalised, and still escaped */
    public static Optional<Match> listed(String method, String path) {
        Optional<PathTree.Found<Rule>> found = switch (method) {
            case "GET", "HEAD" -> TABLE.get.find(path.startsWith("/ui/") ? "/ui/" : path);
            case "PUT", "POST" -> TABLE.put.find(path);
            case "DELETE" -> TABLE.delete.find(path);
            default -> Optional.empty();
        };
        return found.map(it -> new Match(it.value(), it.name()));
    }

    public static Match match(String method, String path) {
        return listed(method, path).orElseGet(() -> new Match(unlisted(method, path), ""));
    }

    /** What is known to be unsupported is answered with the reason and nothing else, so anyone may ask. */
    private static Rule unlisted(String method, String path) {
        if (Unsupported.reason(method, path).isPresent()) {
            return ANYONE.with(ONLY_ASKS);
        }
        return path.startsWith("/internal") ? A_SERVICE : MANAGEMENT;
    }

    private void open() {
        get.add(OPEN.with(PAGE), "/", "/ui", "/ui/", "/favicon.ico", "/.well-known/*");
        get.add(OPEN.with(PAGE).with(PROBE), "/q/health", "/q/health/**", "/v1/agent/health");
        get.add(OPEN, "/v1/status/leader", "/v1/status/peers", "/v1/regions", "/v1/openapi.json");
    }

    /** Each resource goes on to check that a node asks only for what is its own. */
    private void internal() {
        get.add(A_SERVICE, "/internal/v1/cluster");
        put.add(A_SERVICE, "/internal/v1/lease");
        put.add(Needs.internal("the join token, or the node's secret", Caller.Type.values()), "/internal/v1/nodes");
        get.add(
                A_NODE,
                "/internal/v1/assignments",
                "/internal/v1/revisions",
                "/internal/v1/specs/*",
                "/internal/v1/disks/*");
        put.add(A_NODE, "/internal/v1/identities");
    }

    private void jobs() {
        get.add(list(LIST_JOBS), "/v1/jobs");
        put.add(jobInBody(SUBMIT_JOB, REGISTER_JOB), "/v1/jobs", "/v1/job/*");
        put.add(jobInBody(SUBMIT_JOB, PLAN_JOB).with(ONLY_ASKS), "/v1/job/*/plan");
        put.add(jobInBody(READ_JOB, SUBMIT_JOB).with(ONLY_ASKS), "/v1/validate/job");
        put.add(jobInBody(PARSE_JOB, SUBMIT_JOB).with(ONLY_ASKS), "/v1/jobs/parse");
        get.add(any(READ_JOB), "/v1/job/*", "/v1/job/*/summary", "/v1/job/*/versions", "/v1/job/*/submission");
        get.add(any(READ_JOB), "/v1/job/*/allocations", "/v1/job/*/evaluations", "/v1/job/*/actions");
        get.add(any(READ_JOB), "/v1/job/*/deployments", "/v1/job/*/deployment", "/v1/job/*/history", "/v1/job/*/why");
        delete.add(stopJob(), "/v1/job/*");
        put.add(any(SUBMIT_JOB, REVERT_JOB), "/v1/job/*/revert");
        put.add(any(SUBMIT_JOB, STABLE_JOB), "/v1/job/*/stable");
        put.add(any(SUBMIT_JOB, EVALUATE_JOB), "/v1/job/*/evaluate");
        put.add(any(SUBMIT_JOB, DISPATCH_JOB, FORCE_PERIODIC_JOB), "/v1/job/*/periodic/force");
        put.add(any(DISPATCH_JOB), "/v1/job/*/dispatch");
        get.add(any(READ_JOB, READ_JOB_SCALING), "/v1/job/*/scale");
        get.add(list(READ_JOB, LIST_SCALING_POLICIES), "/v1/scaling/policies");
        get.add(list(READ_JOB, READ_SCALING_POLICY), "/v1/scaling/policy/*");
        put.add(any(SUBMIT_JOB, SCALE_JOB), "/v1/job/*/scale");
    }

    private void work() {
        get.add(list(READ_JOB), "/v1/allocations", "/v1/evaluations", "/v1/deployments");
        get.add(any(READ_JOB).about(ALLOCATION), "/v1/allocation/*", "/v1/allocation/*/services");
        put.add(any(ALLOC_LIFECYCLE).about(ALLOCATION), "/v1/allocation/*/stop");
        get.add(any(READ_JOB).about(EVALUATION), "/v1/evaluation/*", "/v1/evaluation/*/allocations");
        get.add(any(READ_JOB).about(DEPLOYMENT), "/v1/deployment/*", "/v1/deployment/allocations/*");
        put.add(any(SUBMIT_JOB, PROMOTE_DEPLOYMENT).about(DEPLOYMENT), "/v1/deployment/promote/*");
        put.add(any(SUBMIT_JOB, FAIL_DEPLOYMENT).about(DEPLOYMENT), "/v1/deployment/fail/*");
        put.add(any(SUBMIT_JOB, PAUSE_DEPLOYMENT).about(DEPLOYMENT), "/v1/deployment/pause/*");
        put.add(any(SUBMIT_JOB, SET_ALLOC_HEALTH_DEPLOYMENT).about(DEPLOYMENT), "/v1/deployment/allocation-health/*");
    }

    private void allocationsOnNodes() {
        Rule files = any(READ_FS).about(ALLOCATION).with(FORWARDED).with(STREAMS);
        get.add(files, "/v1/client/fs/ls/*", "/v1/client/fs/stat/*", "/v1/client/fs/cat/*");
        get.add(files, "/v1/client/fs/readat/*", "/v1/client/fs/stream/*");
        get.add(any(READ_LOGS, READ_FS).about(ALLOCATION).with(FORWARDED).with(STREAMS), "/v1/client/fs/logs/*");
        Rule facts = any(READ_JOB).about(ALLOCATION).with(FORWARDED);
        get.add(facts, "/v1/client/allocation/*/stats", "/v1/client/allocation/*/consul");
        get.add(facts, "/v1/client/allocation/*/checks", "/v1/allocation/*/checks");
        Rule lifecycle = any(ALLOC_LIFECYCLE).about(ALLOCATION).with(FORWARDED);
        put.add(lifecycle, "/v1/client/allocation/*/restart", "/v1/client/allocation/*/signal");
        Rule collect =
                any(SUBMIT_JOB, GC_ALLOCATION).about(ALLOCATION).with(FORWARDED).with(ACTS);
        get.add(collect, "/v1/client/allocation/*/gc");
        put.add(collect, "/v1/client/allocation/*/gc");
        get.add(exec(ALLOCATION), "/v1/client/allocation/*/exec");
        get.add(
                exec(new Subject(
                        Kind.ALLOCATION, "alloc", ask -> ask.parameter().apply("allocID"))),
                "/v1/job/*/action");
    }

    private void nodes() {
        get.add(
                reads(NODE),
                "/v1/nodes",
                "/v1/node/*",
                "/v1/node/*/allocations",
                "/v1/node/*/why",
                "/v1/client/metadata");
        get.add(reads(NODE).with(FORWARDED), "/v1/client/stats");
        put.add(writes(NODE), "/v1/node/*/eligibility", "/v1/node/*/drain", "/v1/node/*/purge");
        put.add(writes(NODE), "/v1/client/metadata");
        get.add(writes(NODE).with(FORWARDED).with(ACTS), "/v1/client/gc");
        put.add(writes(NODE).with(FORWARDED), "/v1/client/gc", "/v1/client/unknown/*/stop");

        Rule readPool = pool(PoolCapability.READ, Ask::name);
        get.add(ANYONE, "/v1/node/pools");
        get.add(readPool, "/v1/node/pool/*", "/v1/node/pool/*/jobs");
        get.add(readPool.and("and node:read", reads(NODE).allows()), "/v1/node/pool/*/nodes");
        put.add(pool(PoolCapability.WRITE, Ask::bodyName).with(NAMED_IN_BODY), "/v1/node/pools");
        put.add(
                pool(PoolCapability.WRITE, Ask::name)
                        .and(
                                "which the body must not contradict",
                                ask -> ask.bodyName().isEmpty()
                                        || ask.bodyName().equals(ask.name()))
                        .with(NAMED_IN_BODY),
                "/v1/node/pool/*");
        delete.add(pool(PoolCapability.DELETE, Ask::name), "/v1/node/pool/*");
    }

    private void servicesAndVariables() {
        get.add(services(), "/v1/services", "/v1/service/*");
        get.add(any(READ_JOB), "/v1/job/*/services");
        delete.add(any(SUBMIT_JOB, DELETE_SERVICE_REGISTRATION), "/v1/service/*/*");
        get.add(ANYONE.showing(Access::knowsOf), "/v1/vars");
        get.add(variable(VariableCapability.READ), "/v1/var/**");
        delete.add(variable(VariableCapability.DESTROY), "/v1/var/**");
        // The body may name the namespace, so the resource asks again once it has read that.
        put.add(
                Rule.of("write on the variable's path", ask -> ask.access().mayWriteSomeVariable(ask.name()))
                        .with(NAMESPACED),
                "/v1/var/**");
    }

    private void cluster() {
        get.add(ANYONE.showing(Access::knowsOf), "/v1/namespaces");
        get.add(Rule.of("a capability in it", ask -> ask.access().knowsOf(ask.name())), "/v1/namespace/*");
        put.add(MANAGEMENT.with(NAMED_IN_BODY), "/v1/namespace");
        put.add(MANAGEMENT, "/v1/namespace/*", "/v1/system/gc", "/v1/system/reconcile/summaries");
        delete.add(MANAGEMENT, "/v1/namespace/*");
        put.add(ANYONE.showing(Access::knowsOf).with(ONLY_ASKS), "/v1/search");
        get.add(list(READ_JOB).or(reads(NODE)).with(STREAMS), "/v1/event/stream");
        get.add(reads(AGENT), "/v1/agent/self", "/v1/metrics", "/v1/metrics/targets", "/q/metrics");
        get.add(reads(AGENT).with(FORWARDED), "/v1/client/metrics");
        get.add(reads(NODE), "/v1/agent/members");
        get.add(reads(OPERATOR), "/v1/operator/scheduler/configuration");
        put.add(writes(OPERATOR), "/v1/operator/scheduler/configuration");
        get.add(MANAGEMENT, "/v1/operator/keyring/keys", "/v1/audit");
        put.add(MANAGEMENT, "/v1/operator/keyring/rotate");
        delete.add(MANAGEMENT, "/v1/operator/keyring/key/*");
    }

    private void acl() {
        put.add(OPEN, "/v1/acl/bootstrap", "/v1/acl/token/onetime/exchange");
        put.add(A_TOKEN, "/v1/acl/token/onetime");
        get.add(ANYONE, "/v1/acl/token/self", "/v1/acl/policy/self", "/v1/acl/policies", "/v1/acl/roles");
        get.add(MANAGEMENT, "/v1/acl/tokens");
        get.add(
                MANAGEMENT.or(Rule.of(
                        "that token",
                        ask -> ask.caller().token() != null && ask.caller().id().equals(ask.name()))),
                "/v1/acl/token/*");
        get.add(
                MANAGEMENT.or(Rule.of(
                        "that policy",
                        ask -> ask.caller().policies().stream()
                                .anyMatch(it -> it.name().equals(ask.name())))),
                "/v1/acl/policy/*");
        get.add(A_TOKEN, "/v1/acl/role/*", "/v1/acl/role/name/*");
        put.add(MANAGEMENT, "/v1/acl/token", "/v1/acl/token/*", "/v1/acl/policy/*", "/v1/acl/role", "/v1/acl/role/*");
        put.add(MANAGEMENT, "/v1/acl/node-token/*");
        delete.add(MANAGEMENT, "/v1/acl/token/*", "/v1/acl/policy/*", "/v1/acl/role/*");
    }

    private void pages() {
        get.add(ANYONE, "/v1/ui/changes");
        get.add(list(READ_JOB), "/v1/ui/jobs", "/v1/ui/allocations", "/v1/ui/deployments", "/v1/ui/evaluations");
        get.add(list(READ_JOB), "/v1/ui/services", "/v1/ui/instances");
        get.add(reads(NODE), "/v1/ui/nodes");
        get.add(list(READ_JOB).or(reads(NODE)), "/v1/ui/events");
    }
}
