package dev.caravan.api.plumbing.acl.routes;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.Policy.Area;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.api.plumbing.acl.routes.Rule.Trait;
import dev.caravan.model.kind.Kind;
import java.util.function.Function;

/** A permission names an access rule, so that an annotation can choose it. */
@SuppressWarnings("ImmutableEnumChecker") // A rule holds only pure functions.
public enum Permission {
    /** No token is needed, and a bad one does no harm. */
    PUBLIC(Needs.OPEN),
    PUBLIC_PAGE(Needs.OPEN.with(Trait.PAGE)),
    HEALTH_PROBE(Needs.OPEN.with(Trait.PAGE, Trait.PROBE)),
    /** The operation must show each caller only what is theirs. */
    ANY_CALLER(Needs.ANYONE),
    /** Any caller may ask, and sees the namespaces in which it has some capability. */
    KNOWN_NAMESPACES(Needs.ANYONE.showing(Access::knowsOf)),
    ANY_TOKEN(Rule.of("a token", ask -> ask.caller().token() != null)),
    MANAGEMENT(Needs.MANAGEMENT),

    // These take capabilities, which count in the namespace of the request, or of the thing that its path names.
    IN_NAMESPACE(Needs::any),
    IN_LISTED_NAMESPACES(Needs::list),
    IN_NAMESPACE_OF_BODY(Needs::jobInBody),
    ON_ALLOCATION(enough -> Needs.any(enough).about(Needs.ALLOCATION)),
    ON_EVALUATION(enough -> Needs.any(enough).about(Needs.EVALUATION)),
    ON_DEPLOYMENT(enough -> Needs.any(enough).about(Needs.DEPLOYMENT)),

    READ_NODES(Needs.reads(Area.NODE)),
    WRITE_NODES(Needs.writes(Area.NODE)),
    READ_AGENT(Needs.reads(Area.AGENT)),
    READ_OPERATOR(Needs.reads(Area.OPERATOR)),
    WRITE_OPERATOR(Needs.writes(Area.OPERATOR)),
    READ_NAMESPACE(Rule.of("a capability in it", ask -> ask.access().knowsOf(ask.name()))),
    READ_EVENTS(Needs.list(Capability.READ_JOB).or(Needs.reads(Area.NODE))),
    READ_SERVICES(Needs.services()),
    STOP_JOB(Needs.stopJob()),
    EXEC(Needs.exec(Needs.ALLOCATION)),
    RUN_ACTION(Needs.exec(
            new Rule.Subject(Kind.ALLOCATION, "alloc", ask -> ask.parameter().apply("allocID")))),

    READ_POOL(Needs.pool(PoolCapability.READ, Ask::name)),
    READ_POOL_NODES(Needs.pool(PoolCapability.READ, Ask::name)
            .and("and node:read", Needs.reads(Area.NODE).allows())),
    WRITE_POOL_IN_BODY(Needs.pool(PoolCapability.WRITE, Ask::bodyName).with(Trait.NAMED_IN_BODY)),
    WRITE_POOL(Needs.pool(PoolCapability.WRITE, Ask::name)
            .and(
                    "which the body must not contradict",
                    ask -> ask.bodyName().isEmpty() || ask.bodyName().equals(ask.name()))
            .with(Trait.NAMED_IN_BODY)),
    DELETE_POOL(Needs.pool(PoolCapability.DELETE, Ask::name)),

    READ_VARIABLE(Needs.variable(VariableCapability.READ)),
    /** The body may name the namespace, so the resource asks again once it has read that. */
    WRITE_VARIABLE(Rule.of("write on the variable's path", ask -> ask.access().mayWriteSomeVariable(ask.name()))
            .with(Trait.NAMESPACED)),
    DESTROY_VARIABLE(Needs.variable(VariableCapability.DESTROY)),

    OWN_TOKEN(Needs.MANAGEMENT.or(Rule.of(
            "that token",
            ask -> ask.caller().token() != null && ask.caller().id().equals(ask.name())))),
    OWN_POLICY(Needs.MANAGEMENT.or(Rule.of(
            "that policy",
            ask -> ask.caller().policies().stream().anyMatch(it -> it.name().equals(ask.name()))))),

    // These are for operations between the services. A resource goes on to check that a node asks only for its own.
    SERVICE(Needs.internal("the cluster's token: set caravan.token as job-api has it", Caller.Type.SERVICE)),
    SERVICE_OR_NODE(Needs.internal(
            "the cluster's token or a node's: see caravan.token", Caller.Type.SERVICE, Caller.Type.NODE)),
    JOIN(Needs.internal("the join token, or the node's secret", Caller.Type.values()));

    private final Function<Capability[], Rule> rule;
    private final boolean takesCapabilities;

    Permission(Rule fixed) {
        rule = _ -> fixed;
        takesCapabilities = false;
    }

    Permission(Function<Capability[], Rule> rule) {
        this.rule = rule;
        takesCapabilities = true;
    }

    public Rule rule(Capability... anyOf) {
        if (takesCapabilities == (anyOf.length == 0)) {
            throw new IllegalArgumentException(
                    this + (takesCapabilities ? " needs a capability" : " takes no capability"));
        }
        return rule.apply(anyOf);
    }
}
