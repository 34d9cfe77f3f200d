package dev.caravan.model.kind;

import dev.caravan.model.acl.AclBootstrap;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Publication.Keys;
import dev.caravan.model.names.ClaimsComplete;
import dev.caravan.model.names.ServiceClaim;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.JoinToken;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeAccess;
import dev.caravan.model.node.NodeMeta;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.Revocation;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.LaunchMark;
import dev.caravan.model.outline.ScalingHistory;
import dev.caravan.model.variable.Variable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kind declares one sort of record that the cluster keeps. Storing, events, access to them and the scheduler's view
 * all follow from this declaration.
 */
public final class Kind<V> {
    /** The constructor fills these, so they must stand before the kinds. */
    private static final Map<String, Kind<?>> BY_NAME = new LinkedHashMap<>();

    private static final Map<Class<?>, Kind<?>> BY_TYPE = new HashMap<>();

    public static final Kind<FormatLevel> FORMAT = new Kind<>(
            "format",
            FormatLevel.class,
            2,
            _ -> FormatLevel.KEY,
            _ -> List.of(),
            _ -> Readers.MANAGEMENT,
            Publication.as("Format", "Format", _ -> Keys.of(FormatLevel.KEY)),
            SchedulerSees.ALL);

    public static final Kind<Namespace> NAMESPACE = new Kind<>(
            "namespace",
            Namespace.class,
            1,
            Namespace::name,
            _ -> List.of(),
            it -> new Readers.OfNamespace(it.name()),
            Publication.none(),
            SchedulerSees.NONE);

    /** Each job's current version. */
    public static final Kind<JobOutline> JOB = new Kind<>(
            "job",
            JobOutline.class,
            1,
            it -> it.key().toString(),
            it -> ofJob(it.key()),
            it -> new Readers.OfJobs(it.namespace()),
            Publication.as("Job", "Job", it -> new Keys(it.id(), it.namespace(), List.of())),
            SchedulerSees.SELECTED);

    /** The versions that have been superseded. */
    public static final Kind<JobOutline> VERSION = new Kind<>(
            "version",
            JobOutline.class,
            1,
            it -> versionKey(it.key(), it.version()),
            it -> ofJob(it.key()),
            it -> new Readers.OfJobs(it.namespace()),
            Publication.none(),
            SchedulerSees.SELECTED);

    public static final Kind<ScalingHistory> SCALING = new Kind<>(
            "scaling",
            ScalingHistory.class,
            1,
            it -> it.job().toString(),
            it -> ofJob(it.job()),
            it -> new Readers.OfJobs(it.job().namespace()),
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<LaunchMark> LAUNCH = new Kind<>(
            "launch",
            LaunchMark.class,
            1,
            it -> it.job().toString(),
            it -> ofJob(it.job()),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<ServiceClaim> SERVICE_CLAIM = new Kind<>(
            "service-claim",
            ServiceClaim.class,
            2,
            it -> ServiceClaim.key(it.name(), it.job()),
            it -> ofJob(it.job()),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<ClaimsComplete> CLAIMS_COMPLETE = new Kind<>(
            "claims-complete",
            ClaimsComplete.class,
            2,
            _ -> ClaimsComplete.KEY,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<Evaluation> EVALUATION = new Kind<>(
            "evaluation",
            Evaluation.class,
            1,
            it -> it.id().value(),
            it -> ofJob(it.jobKey()),
            it -> new Readers.OfJobs(it.namespace()),
            Publication.as(
                    "Evaluation", "Evaluation", it -> Keys.ofJob(it.id().value(), it.jobKey(), it.deploymentId())),
            SchedulerSees.SELECTED);

    public static final Kind<Allocation> ALLOCATION = new Kind<>(
            "allocation",
            Allocation.class,
            1,
            it -> it.id().value(),
            it -> List.of(new Scope.OfJob(it.jobKey()), new Scope.OfNode(it.nodeId())),
            it -> new Readers.OfJobs(it.namespace()),
            Publication.as(
                    "Allocation",
                    "Allocation",
                    it -> Keys.ofJob(it.id().value(), it.jobKey(), it.deploymentId()),
                    Allocation::withoutServiceVariables),
            SchedulerSees.SELECTED);

    /** These are not in their node's scope, which would make them a part of its assignments. */
    public static final Kind<ForgottenAllocation> FORGOTTEN = new Kind<>(
            "forgotten-allocation",
            ForgottenAllocation.class,
            2,
            ForgottenAllocation::key,
            it -> ofJob(it.jobKey()),
            it -> new Readers.OfJobs(it.namespace()),
            Publication.as(
                    "ForgottenAllocation",
                    "ForgottenAllocation",
                    it -> Keys.ofJob(it.id().value(), it.jobKey(), null)),
            SchedulerSees.ALL);

    public static final Kind<Deployment> DEPLOYMENT = new Kind<>(
            "deployment",
            Deployment.class,
            1,
            it -> it.id().value(),
            it -> ofJob(it.jobKey()),
            it -> new Readers.OfJobs(it.namespace()),
            Publication.as("Deployment", "Deployment", it -> Keys.ofJob(it.id().value(), it.jobKey(), null)),
            SchedulerSees.SELECTED);

    public static final Kind<Node> NODE = new Kind<>(
            "node",
            Node.class,
            1,
            it -> it.id().value(),
            it -> List.of(new Scope.OfNode(it.id())),
            _ -> Readers.OF_NODES,
            Publication.as("Node", "Node", it -> Keys.of(it.id().value())),
            SchedulerSees.SELECTED);

    public static final Kind<NodeAccess> NODE_ACCESS = new Kind<>(
            "node-access",
            NodeAccess.class,
            1,
            it -> it.node().value(),
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    /** Join tokens are keyed by the hash of their secret. */
    public static final Kind<JoinToken> JOIN_TOKEN = new Kind<>(
            "join-token",
            JoinToken.class,
            2,
            JoinToken::secretHash,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<Revocation> REVOCATION = new Kind<>(
            "revocation",
            Revocation.class,
            2,
            it -> it.node().value(),
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<NodeMeta> NODE_META = new Kind<>(
            "node-meta",
            NodeMeta.class,
            1,
            it -> it.node().value(),
            _ -> List.of(),
            _ -> Readers.OF_NODES,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<NodePool> NODE_POOL = new Kind<>(
            "node-pool",
            NodePool.class,
            1,
            NodePool::name,
            _ -> List.of(),
            it -> new Readers.OfPool(it.name()),
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<Lease> LEASE = new Kind<>(
            "lease",
            Lease.class,
            1,
            _ -> Lease.KEY,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<SchedulerConfig> SCHEDULER_CONFIG = new Kind<>(
            "scheduler-config",
            SchedulerConfig.class,
            1,
            _ -> SchedulerConfig.KEY,
            _ -> List.of(),
            _ -> Readers.MANAGEMENT,
            Publication.as("Operator", "SchedulerConfig", _ -> Keys.of(SchedulerConfig.KEY)),
            SchedulerSees.SELECTED);

    public static final Kind<Variable> VARIABLE = new Kind<>(
            "variable",
            Variable.class,
            1,
            it -> it.key().toString(),
            _ -> List.of(),
            it -> new Readers.OfVariable(it.key()),
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<SigningKey> SIGNING_KEY = new Kind<>(
            "signing-key",
            SigningKey.class,
            1,
            SigningKey::id,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<AclPolicy> ACL_POLICY = new Kind<>(
            "acl-policy",
            AclPolicy.class,
            1,
            AclPolicy::name,
            _ -> List.of(),
            _ -> Readers.HOLDERS,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<AclRole> ACL_ROLE = new Kind<>(
            "acl-role",
            AclRole.class,
            1,
            AclRole::id,
            _ -> List.of(),
            _ -> Readers.HOLDERS,
            Publication.none(),
            SchedulerSees.NONE);

    /** Tokens are keyed by the hash of their secret, which is what each request is looked up by. */
    public static final Kind<AclToken> ACL_TOKEN = new Kind<>(
            "acl-token",
            AclToken.class,
            1,
            AclToken::secretHash,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<OneTimeToken> ONE_TIME_TOKEN = new Kind<>(
            "one-time-token",
            OneTimeToken.class,
            1,
            OneTimeToken::secretHash,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    public static final Kind<AclBootstrap> ACL_BOOTSTRAP = new Kind<>(
            "acl-bootstrap",
            AclBootstrap.class,
            1,
            _ -> AclBootstrap.KEY,
            _ -> List.of(),
            _ -> Readers.NOBODY,
            Publication.none(),
            SchedulerSees.NONE);

    private final String name;
    private final Class<V> type;
    private final int since;
    private final Function<V, String> key;
    private final Function<V, List<Scope>> scopes;
    private final Function<V, Readers> readers;
    private final Optional<Publication<V>> publication;
    private final SchedulerSees schedulerSees;

    /**
     * @param name what its records are stored under
     * @param since the format that added the kind
     */
    private Kind(
            String name,
            Class<V> type,
            int since,
            Function<V, String> key,
            Function<V, List<Scope>> scopes,
            Function<V, Readers> readers,
            Optional<Publication<V>> publication,
            SchedulerSees schedulerSees) {
        if (schedulerSees == SchedulerSees.ALL && publication.isEmpty()) {
            throw new IllegalArgumentException("the scheduler cannot follow " + name + " unless it is published");
        }
        this.name = name;
        this.type = type;
        this.since = since;
        this.key = key;
        this.scopes = scopes;
        this.readers = readers;
        this.publication = publication;
        this.schedulerSees = schedulerSees;
        BY_TYPE.putIfAbsent(type, this);
        if (BY_NAME.put(name, this) != null) {
            throw new IllegalArgumentException("two kinds are named " + name);
        }
    }

    public static Stream<Kind<?>> all() {
        return BY_NAME.values().stream();
    }

    /** The first kind whose records are of the value's type. */
    public static Optional<Kind<?>> holding(Object value) {
        return Optional.ofNullable(BY_TYPE.get(value.getClass()));
    }

    public static Kind<?> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name))
                .orElseThrow(() -> new IllegalArgumentException(
                        "the database holds a record of kind \"" + name + "\", which a newer Caravan wrote"));
    }

    /** The number is padded, so that a job's versions sort by it. */
    public static String versionKey(JobKey job, long version) {
        String digits = Long.toString(version);
        return job + "/" + "0".repeat(20 - digits.length()) + digits;
    }

    private static List<Scope> ofJob(JobKey job) {
        return List.of(new Scope.OfJob(job));
    }

    public String name() {
        return name;
    }

    public Class<V> type() {
        return type;
    }

    public int since() {
        return since;
    }

    public String keyOf(V value) {
        return key.apply(value);
    }

    /** The record's scopes besides {@link Scope#ALL}. They never change for one key. */
    public List<Scope> scopesOf(V value) {
        return scopes.apply(value);
    }

    public Readers readersOf(Object value) {
        return readers.apply(type.cast(value));
    }

    public Optional<Publication<V>> publication() {
        return publication;
    }

    public SchedulerSees schedulerSees() {
        return schedulerSees;
    }

    @Override
    public String toString() {
        return name;
    }
}
