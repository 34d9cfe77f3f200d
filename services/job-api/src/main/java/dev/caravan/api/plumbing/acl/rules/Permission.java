package dev.caravan.api.plumbing.acl.rules;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.Policy.Area;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import dev.caravan.model.kind.Kind;
import java.util.function.Function;

/** A permission names an access rule, so that an annotation can choose it. */
@SuppressWarnings("ImmutableEnumChecker") // A rule holds only pure functions.
public enum Permission {
    /** No token is needed, and a bad one does no harm. */
    PUBLIC(RuleBuilders.OPEN),
    PUBLIC_PAGE(RuleBuilders.OPEN.with(Trait.PAGE)),
    HEALTH_PROBE(RuleBuilders.OPEN.with(Trait.PAGE, Trait.PROBE)),
    /** The operation must show each caller only what is theirs. */
    ANY_CALLER(RuleBuilders.ANYONE),
    /** Any caller may ask, and sees the namespaces in which it has some capability. */
    KNOWN_NAMESPACES(RuleBuilders.ANYONE.showing(Access::knowsOf)),
    ANY_TOKEN(AccessRule.of("a token", ask -> ask.caller().token() != null)),
    MANAGEMENT(RuleBuilders.MANAGEMENT),

    // These take capabilities, which count in the namespace of the request, or of the thing that its path names.
    IN_NAMESPACE(RuleBuilders::any),
    IN_LISTED_NAMESPACES(RuleBuilders::list),
    IN_NAMESPACE_OF_BODY(RuleBuilders::jobInBody),
    ON_ALLOCATION(enough -> RuleBuilders.any(enough).about(RuleBuilders.ALLOCATION)),
    ON_EVALUATION(enough -> RuleBuilders.any(enough).about(RuleBuilders.EVALUATION)),
    ON_DEPLOYMENT(enough -> RuleBuilders.any(enough).about(RuleBuilders.DEPLOYMENT)),

    READ_NODES(RuleBuilders.reads(Area.NODE)),
    WRITE_NODES(RuleBuilders.writes(Area.NODE)),
    READ_AGENT(RuleBuilders.reads(Area.AGENT)),
    READ_OPERATOR(RuleBuilders.reads(Area.OPERATOR)),
    WRITE_OPERATOR(RuleBuilders.writes(Area.OPERATOR)),
    READ_NAMESPACE(AccessRule.of("a capability in it", ask -> ask.access().knowsOf(ask.name()))),
    READ_EVENTS(RuleBuilders.list(Capability.READ_JOB).or(RuleBuilders.reads(Area.NODE))),
    READ_SERVICES(RuleBuilders.services()),
    STOP_JOB(RuleBuilders.stopJob()),
    EXEC(RuleBuilders.exec(RuleBuilders.ALLOCATION)),
    RUN_ACTION(RuleBuilders.exec(new AccessRule.Subject(
            Kind.ALLOCATION, "alloc", ask -> ask.parameter().apply("allocID")))),

    READ_POOL(RuleBuilders.pool(PoolCapability.READ)),
    READ_POOL_NODES(RuleBuilders.pool(PoolCapability.READ)
            .and("and node:read", RuleBuilders.reads(Area.NODE).allows())),
    /** The body names the pool, so the resource asks again once it has read that. */
    WRITE_POOL_IN_BODY(
            AccessRule.of("write on the node pool", ask -> ask.access().mayWriteSomePool())),
    WRITE_POOL(RuleBuilders.pool(PoolCapability.WRITE)),
    DELETE_POOL(RuleBuilders.pool(PoolCapability.DELETE)),

    READ_VARIABLE(RuleBuilders.variable(VariableCapability.READ)),
    /** The body may name the namespace, so the resource asks again once it has read that. */
    WRITE_VARIABLE(
            AccessRule.of("write on the variable's path", ask -> ask.access().mayWriteSomeVariable(ask.name()))
                    .with(Trait.NAMESPACED)),
    DESTROY_VARIABLE(RuleBuilders.variable(VariableCapability.DESTROY)),

    OWN_TOKEN(RuleBuilders.MANAGEMENT.or(AccessRule.of(
            "that token",
            ask -> ask.caller().token() != null && ask.caller().id().equals(ask.name())))),
    OWN_POLICY(RuleBuilders.MANAGEMENT.or(AccessRule.of(
            "that policy",
            ask -> ask.caller().policies().stream().anyMatch(it -> it.name().equals(ask.name()))))),

    // These are for operations between the services. A resource goes on to check that a node asks only for its own.
    SERVICE(RuleBuilders.internal("the cluster's token: set caravan.token as job-api has it", Caller.Type.SERVICE)),
    SERVICE_OR_NODE(RuleBuilders.internal(
            "the cluster's token or a node's: see caravan.token", Caller.Type.SERVICE, Caller.Type.NODE)),
    JOIN(RuleBuilders.internal("the join token, or the node's secret", Caller.Type.values()));

    private final Function<Capability[], AccessRule> rule;
    private final boolean takesCapabilities;

    Permission(AccessRule fixed) {
        rule = _ -> fixed;
        takesCapabilities = false;
    }

    Permission(Function<Capability[], AccessRule> rule) {
        this.rule = rule;
        takesCapabilities = true;
    }

    public AccessRule rule(Capability... anyOf) {
        if (takesCapabilities == (anyOf.length == 0)) {
            throw new IllegalArgumentException(
                    this + (takesCapabilities ? " needs a capability" : " takes no capability"));
        }
        return rule.apply(anyOf);
    }
}
