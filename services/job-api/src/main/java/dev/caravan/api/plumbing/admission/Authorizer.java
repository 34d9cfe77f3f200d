package dev.caravan.api.plumbing.admission;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.CallerResolver;
import dev.caravan.api.plumbing.acl.rules.AccessRequest;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import dev.caravan.api.plumbing.acl.rules.Visibility;
import dev.caravan.ledger.membership.RevocationRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.namespace.Namespace;
import java.time.InstantSource;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The authorizer decides whether a request may go on, or says what must be fetched before that can be decided. */
public final class Authorizer {
    /**
     * @param name is the path's first variable part
     * @param namespace is empty unless the request names one
     * @param authority is the host that the request names, with its port if it has one
     * @param fromOwner tells whether the client may do everything while ACLs are off
     * @param parameter gives empty text for a query parameter that is absent, as {@code header} does for a header
     */
    public record Request(
            AccessRule rule,
            String name,
            String secret,
            String namespace,
            String authority,
            boolean tls,
            BooleanSupplier fromOwner,
            UnaryOperator<String> parameter,
            UnaryOperator<String> header) {}

    /** This record holds what earlier steps have fetched for one request. A null member has not been fetched. */
    public record Fetched(boolean caughtUp, @Nullable String subjectNamespace) {
        public static final Fetched NOTHING = new Fetched(false, null);

        public Fetched afterCatchUp() {
            return new Fetched(true, subjectNamespace);
        }

        public Fetched withSubject(Object record) {
            return new Fetched(caughtUp, Visibility.namespaceOf(record).orElseThrow());
        }
    }

    public sealed interface Step {}

    public record Admit(Permit permit) implements Step {}

    /** @param attempt tells the audit trail who tried what */
    public record Deny(Refusal refusal, Permit attempt) implements Step {}

    /** Another replica may have made the token, the policy or the subject a moment ago. */
    public record CatchUp() implements Step {}

    public record FindInHistory(AccessRule.Subject subject, String id) implements Step {}

    /** This failure means that an agent has not registered yet. Unlike after a refusal, trying again is worthwhile. */
    public static final class NotJoined extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotJoined() {
            super("the join token is only for registering a node", null, false, false);
        }
    }

    private static final String NOT_THE_OWNER = ". With ACLs off, only root and the user who runs job-api may do that."
            + " To let others in, set caravan.acl.enabled=true, or trust everyone with caravan.acl.allow-open-network=true";

    private final CallerResolver callers;
    private final OriginPolicy origins;
    private final boolean aclsEnabled;
    private final InstantSource clock;

    public Authorizer(CallerResolver callers, OriginPolicy origins, boolean aclsEnabled, InstantSource clock) {
        this.callers = callers;
        this.origins = origins;
        this.aclsEnabled = aclsEnabled;
        this.clock = clock;
    }

    /** Throws a {@link Refusal} or {@link NotJoined} where the caller is not a known user, and so is not audited. */
    public Step decide(Request request, Fetched fetched, State state) {
        AccessRule rule = request.rule();
        if (rule.is(Trait.INTERNAL)) {
            requireOwnOrigin(request);
            if (!callers.hasClusterToken() && !request.fromOwner().getAsBoolean()) {
                throw denied(request);
            }
            return fromService(request, state);
        }
        if (!aclsEnabled && (rule.is(Trait.OPEN) || request.fromOwner().getAsBoolean())) {
            requireOwnOrigin(request);
            return new Admit(new Permit(rule, Caller.UNCHECKED, "", target(request, fetched), null));
        }
        Caller caller = user(request, state);
        if (caller.type() == Caller.Type.STRANGER && !rule.is(Trait.OPEN) && !fetched.caughtUp()) {
            return new CatchUp();
        }
        if (!caller.isKnown()) {
            requireOwnOrigin(request);
        }
        return rule.is(Trait.OPEN)
                ? new Admit(new Permit(rule, caller, request.secret(), target(request, fetched), null))
                : fromUser(request, requireValid(caller), fetched, state);
    }

    /** Tells whether the request shows a secret that is nobody's. */
    public boolean showsWrongToken(Request request, State state) {
        if (request.secret().isEmpty()) {
            return false;
        }
        Caller caller = request.rule().is(Trait.INTERNAL) ? callers.service(request.secret()) : user(request, state);
        return caller.type() == Caller.Type.STRANGER;
    }

    private Step fromService(Request request, State state) {
        Caller caller = callers.service(request.secret());
        if (caller.type() == Caller.Type.NODE) {
            RevocationRules.requireNotRevoked(state, new NodeId(caller.id()));
        }
        if (request.rule().allows().test(ask(request, caller, Fetched.NOTHING, state))) {
            return new Admit(
                    new Permit(request.rule(), caller, request.secret(), target(request, Fetched.NOTHING), null));
        }
        throw caller.type() == Caller.Type.JOINING ? new NotJoined() : denied(request);
    }

    private Step fromUser(Request request, Caller caller, Fetched fetched, State state) {
        AccessRule rule = request.rule();
        AccessRequest ask = ask(request, caller, fetched, state);
        AccessRule.Subject subject = rule.subject();
        if (subject != null && fetched.subjectNamespace() == null) {
            String id = subject.id().apply(ask);
            return state.table(subject.kind())
                    .get(id)
                    .map(live -> fromUser(request, caller, fetched.withSubject(live), state))
                    .orElseGet(() -> fetched.caughtUp() ? new FindInHistory(subject, id) : new CatchUp());
        }
        Permit.Target target = target(request, fetched);
        if (rule.allows().test(ask)) {
            return new Admit(
                    new Permit(rule, caller, request.secret(), target, later -> recheck(request, fetched, later)));
        }
        return fetched.caughtUp()
                ? new Deny(denied(request), new Permit(rule, caller, "", target, null))
                : new CatchUp();
    }

    private Caller recheck(Request request, Fetched fetched, State state) {
        Caller caller = requireValid(user(request, state));
        if (!request.rule().allows().test(ask(request, caller, fetched, state))) {
            throw denied(request);
        }
        return caller;
    }

    private Caller user(Request request, State state) {
        return aclsEnabled
                ? callers.user(request.secret(), state, clock.instant())
                : callers.otherUser(request.secret(), state, clock.instant());
    }

    private void requireOwnOrigin(Request request) {
        if (!request.rule().is(Trait.PAGE)) {
            origins.requireOwn(request.authority(), request.tls(), request.header());
        }
    }

    private static Caller requireValid(Caller caller) {
        if (caller.type() == Caller.Type.STRANGER) {
            throw Access.denied("the token is unknown, or has expired");
        }
        return caller;
    }

    private Refusal denied(Request request) {
        boolean goesByToken = request.rule().is(Trait.INTERNAL) ? callers.hasClusterToken() : aclsEnabled;
        return Access.denied("this needs " + request.rule().needs() + (goesByToken ? "" : NOT_THE_OWNER));
    }

    private static AccessRequest ask(Request request, Caller caller, Fetched fetched, State state) {
        return new AccessRequest(caller, state, request.name(), request.parameter(), namespace(request, fetched));
    }

    private static Permit.Target target(Request request, Fetched fetched) {
        String named = namespace(request, fetched);
        return new Permit.Target(
                request.rule().is(Trait.NAMESPACED) ? (named.isEmpty() ? Namespace.DEFAULT : named) : "",
                request.name());
    }

    private static String namespace(Request request, Fetched fetched) {
        return Objects.requireNonNullElse(fetched.subjectNamespace(), request.namespace());
    }
}
