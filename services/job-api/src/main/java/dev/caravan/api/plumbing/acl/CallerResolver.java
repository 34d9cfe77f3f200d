package dev.caravan.api.plumbing.acl;

import dev.caravan.events.trust.Hmac;
import dev.caravan.events.trust.NodeToken;
import dev.caravan.ledger.state.State;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.kind.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** This resolver tells who is asking from the secret that they show. */
public final class CallerResolver {
    private record Parsed(String rules, Policy policy) {}

    private static final Caller STRANGER = Caller.withoutAccess(Caller.Type.STRANGER, "");
    private static final Caller SERVICE = Caller.withoutAccess(Caller.Type.SERVICE, "");

    /** This shows what runs where, and nothing that can hold a secret. */
    private static final Policy OTHER_USERS = new Policy(
            List.of(new Policy.Grant<>(new Glob("*"), Set.of(Capability.LIST_JOBS))),
            List.of(),
            List.of(),
            List.of(),
            Map.of(
                    Policy.Area.NODE, Policy.Level.READ,
                    Policy.Area.AGENT, Policy.Level.READ,
                    Policy.Area.OPERATOR, Policy.Level.READ));

    private final Map<String, Parsed> parsed = new ConcurrentHashMap<>();
    private final Optional<String> clusterToken;
    private final Optional<String> joinToken;
    private final AuthenticatedTask.Verifier identities;

    public CallerResolver(
            Optional<String> clusterToken, Optional<String> joinToken, AuthenticatedTask.Verifier identities) {
        this.identities = identities;
        this.clusterToken = clusterToken;
        this.joinToken = joinToken;
    }

    /** Finds the caller of a public operation. */
    public Caller user(String secret, State state, Instant now) {
        if (secret.isEmpty()) {
            List<AclPolicy> policies = named(state, Stream.of(AclPolicy.ANONYMOUS));
            return new Caller(Caller.Type.ANONYMOUS, "", "", Access.of(parse(policies), null), policies, null);
        }
        if (AuthenticatedTask.isIdentity(secret)) {
            return identities
                    .verify(secret, state, now)
                    .map(it -> of(it, state))
                    .orElse(STRANGER);
        }
        return state.table(Kind.ACL_TOKEN)
                .get(TokenSecrets.hash(secret))
                .filter(token -> !token.hasExpired(now))
                .map(token -> of(token, state))
                .orElse(STRANGER);
    }

    /** Finds the caller where ACLs are off, and the request is not from the cluster's owner. Only a task is known then. */
    public Caller otherUser(String secret, State state, Instant now) {
        Caller caller = user(secret, state, now);
        return caller.type() == Caller.Type.WORKLOAD
                ? caller
                : new Caller(Caller.Type.ANONYMOUS, "", "", Access.of(List.of(OTHER_USERS), null), List.of(), null);
    }

    public boolean hasClusterToken() {
        return clusterToken.isPresent();
    }

    /** Finds the caller of an operation between the services, whether or not ACLs are on. */
    public Caller service(String secret) {
        if (clusterToken.isEmpty() || Hmac.same(clusterToken.get(), secret)) {
            return SERVICE;
        }
        if (joinToken.isPresent() && Hmac.same(joinToken.get(), secret)) {
            return Caller.withoutAccess(Caller.Type.JOINING, "");
        }
        return NodeToken.parse(secret)
                .filter(token -> token.isIssuedBy(clusterToken.get()))
                .map(token ->
                        Caller.withoutAccess(Caller.Type.NODE, token.node().value()))
                .orElse(STRANGER);
    }

    private Caller of(AclToken token, State state) {
        Stream<String> throughRoles = token.roles().stream()
                .flatMap(id -> state.table(Kind.ACL_ROLE).get(id).stream())
                .flatMap(role -> role.policies().stream());
        List<AclPolicy> policies = named(state, Stream.concat(token.policies().stream(), throughRoles));
        Access access = token.management() ? Access.ALL : Access.of(parse(policies), null);
        return new Caller(Caller.Type.TOKEN, token.accessorId(), token.name(), access, policies, token);
    }

    private Caller of(AuthenticatedTask task, State state) {
        List<AclPolicy> policies = state.table(Kind.ACL_POLICY)
                .all()
                .filter(policy -> isAttached(policy, task))
                .toList();
        String name = String.join("/", task.namespace(), task.jobId(), task.group(), task.task());
        Access access = Access.of(parse(policies), task);
        return new Caller(Caller.Type.WORKLOAD, task.allocation().value(), name, access, policies, null);
    }

    private static boolean isAttached(AclPolicy policy, AuthenticatedTask task) {
        AclPolicy.Workloads to = policy.workloads();
        return to != null
                && to.namespace().equals(task.namespace())
                && (to.jobId().isEmpty() || to.jobId().equals(task.jobId()))
                && (to.group().isEmpty() || to.group().equals(task.group()))
                && (to.task().isEmpty() || to.task().equals(task.task()));
    }

    private static List<AclPolicy> named(State state, Stream<String> names) {
        return names.distinct()
                .sorted()
                .flatMap(name -> state.table(Kind.ACL_POLICY).get(name).stream())
                .toList();
    }

    private List<Policy> parse(List<AclPolicy> policies) {
        return policies.stream().map(this::parse).toList();
    }

    private Policy parse(AclPolicy policy) {
        Parsed known = parsed.get(policy.name());
        if (known == null || !known.rules().equals(policy.rules())) {
            known = new Parsed(policy.rules(), PolicyReader.read(policy.name(), policy.rules()));
            parsed.put(policy.name(), known);
        }
        return known.policy();
    }
}
