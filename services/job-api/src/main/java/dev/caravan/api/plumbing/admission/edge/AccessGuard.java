package dev.caravan.api.plumbing.admission.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.AuthenticatedTask;
import dev.caravan.api.plumbing.acl.CallerResolver;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import dev.caravan.api.plumbing.admission.Authorizer;
import dev.caravan.api.plumbing.admission.Authorizer.Fetched;
import dev.caravan.api.plumbing.admission.CredentialHeaders;
import dev.caravan.api.plumbing.admission.OriginPolicy;
import dev.caravan.api.plumbing.admission.Permit;
import dev.caravan.api.plumbing.admission.WrongTokens;
import dev.caravan.api.plumbing.audit.edge.AuditTrail;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.ReadLimits;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.limits.FairQuota;
import dev.caravan.api.plumbing.limits.Overloaded;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.api.store.edge.History;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.allocations.ForgottenAllocations;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.net.LocalOwners;
import io.netty.channel.Channel;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;

/** The access guard puts each request to the {@link Authorizer}, and fetches what that asks for. */
@Singleton
class AccessGuard {
    private static final String SECRET = "caravan.secret";
    private static final AttributeKey<Boolean> FROM_OWNER = AttributeKey.valueOf("caravan.from-owner");

    /** One caller may have this many requests that wait to be admitted or refused, which no other limit counts. */
    private static final int MAX_UNDECIDED = 256;

    private final OperationTable operations;
    private final Store store;
    private final History history;
    private final AuditTrail audit;
    private final ReadLimits reads;
    private final Authorizer authorizer;
    private final Optional<LocalOwners> owners;
    private final FairQuota undecided = new FairQuota(MAX_UNDECIDED);
    private final WrongTokens wrongTokens = new WrongTokens();

    AccessGuard(
            OperationTable operations,
            Store store,
            History history,
            AuditTrail audit,
            ReadLimits reads,
            AuthenticatedTask.Verifier identities,
            JobApiConfig settings) {
        this.operations = operations;
        this.store = store;
        this.history = history;
        this.audit = audit;
        this.owners = settings.acl().enabled() || settings.acl().allowOpenNetwork()
                ? Optional.empty()
                : Optional.of(LocalOwners.ofThisProcess());
        this.reads = reads;
        this.authorizer = new Authorizer(
                new CallerResolver(settings.token(), settings.joinToken(), identities),
                new OriginPolicy(settings.http().allowedHosts().orElse(Set.of()), owners.isPresent()),
                settings.acl().enabled(),
                InstantSource.system());
    }

    /** Completes at once, unless a request names what is not in memory or is about to be refused. */
    Future<Permit> check(RoutingContext routing) {
        try {
            HttpServerRequest http = routing.request();
            var query = new Query(http);
            OperationTable.Match match = operations.match(http.method().name(), routing.normalizedPath());
            if (match.rule().is(Trait.FORWARDED)) {
                ForwardedRequests.confine(routing);
            }
            HostAndPort to = http.authority();
            var request = new Authorizer.Request(
                    match.rule(),
                    match.name(),
                    takeSecret(routing, query),
                    query.namedNamespace(),
                    to == null ? "" : to.port() < 0 ? to.host() : to.host() + ":" + to.port(),
                    http.isSSL(),
                    () -> isFromOwner(routing),
                    query::text,
                    query::header);
            return admit(routing, query, request);
        } catch (Refusal refusal) {
            return Future.failedFuture(refusal);
        } catch (IllegalArgumentException e) {
            return Future.failedFuture(Refusal.invalid("the path is malformed: " + e.getMessage()));
        }
    }

    private Future<Permit> admit(RoutingContext routing, Query query, Authorizer.Request request) {
        Future<Authorizer.Step> first =
                Future.succeededFuture(request).map(it -> authorizer.decide(it, Fetched.NOTHING, store.state()));
        if (first.result() instanceof Authorizer.Admit admitted) {
            return follow(routing, request, Fetched.NOTHING, admitted);
        }
        boolean isWrong = authorizer.showsWrongToken(request, store.state());
        // Wrong tokens are counted apart, so that they keep nobody else at their address out.
        String caller =
                isWrong ? "wrong " + query.address() : request.secret().isEmpty() ? query.address() : request.secret();
        if (!undecided.take(caller, 1)) {
            return Future.failedFuture(new Overloaded(isWrong ? "wrong tokens" : "requests in progress"));
        }
        return first.compose(step -> follow(routing, request, Fetched.NOTHING, step))
                .recover(refusal -> isWrong ? delayed(routing, query, refusal) : Future.failedFuture(refusal))
                .onComplete(_ -> undecided.release(caller, 1));
    }

    private Future<Permit> delayed(RoutingContext routing, Query query, Throwable refusal) {
        Duration delay = wrongTokens.delayFor(query.address(), Instant.now());
        return delay.isZero()
                ? Future.failedFuture(refusal)
                : Future.future(later -> routing.vertx().setTimer(delay.toMillis(), _ -> later.fail(refusal)));
    }

    private Future<Permit> decide(RoutingContext routing, Authorizer.Request request, Fetched fetched) {
        return follow(routing, request, fetched, authorizer.decide(request, fetched, store.state()));
    }

    private Future<Permit> follow(
            RoutingContext routing, Authorizer.Request request, Fetched fetched, Authorizer.Step step) {
        return switch (step) {
            case Authorizer.Admit(Permit permit) -> {
                if (permit.isRevocable()
                        && request.rule().is(Trait.FORWARDED)
                        && request.rule().is(Trait.STREAMS)) {
                    ForwardedRequests.endWhenRevoked(routing, () -> permit.renew(store.state()));
                }
                yield Future.succeededFuture(permit);
            }
            case Authorizer.Deny(Refusal refusal, Permit attempt) -> {
                audit.refused(routing, attempt);
                yield Future.failedFuture(refusal);
            }
            case Authorizer.CatchUp() ->
                onLoop(routing, store.sync()).compose(_ -> decide(routing, request, fetched.afterCatchUp()));
            case Authorizer.FindInHistory(AccessRule.Subject subject, String id) ->
                onLoop(routing, reads.fromDatabase(new Query(routing.request()), () -> pastSubject(subject, id)))
                        .compose(found -> decide(routing, request, fetched.withSubject(found)));
        };
    }

    /** A forgotten allocation comes last, so that no node's word decides who may read what the database holds. */
    private Uni<Object> pastSubject(AccessRule.Subject subject, String id) {
        return history.find(store.state(), subject.kind(), id, subject.what())
                .<Object>map(found -> found)
                .onFailure(Refusal.class)
                .recoverWithItem(missing -> ForgottenAllocations.find(store.state(), new AllocId(id))
                        .filter(_ -> subject.kind() == Kind.ALLOCATION)
                        .orElseThrow(() -> missing));
    }

    /** The kernel is asked once for each connection. */
    private boolean isFromOwner(RoutingContext routing) {
        if (owners.isEmpty()) {
            return true;
        }
        Channel channel = VertxReplies.channel(routing);
        Attribute<Boolean> known = channel.attr(FROM_OWNER);
        if (known.get() == null) {
            known.set(channel.remoteAddress() instanceof InetSocketAddress client
                    && channel.localAddress() instanceof InetSocketAddress server
                    && owners.get().made(client, server));
        }
        return known.get();
    }

    /** The secret leaves the headers, so that it is never forwarded to a node. A rerouted request gives it again. */
    private static String takeSecret(RoutingContext routing, Query query) {
        String secret = CredentialHeaders.secret(query::header).orElseGet(() -> routing.get(SECRET, ""));
        if (!secret.isEmpty()) {
            routing.put(SECRET, secret);
        }
        if (CredentialHeaders.offersOwnProtocol(query::header)) {
            routing.response().putHeader(CredentialHeaders.PROTOCOLS, CredentialHeaders.OWN_PROTOCOL);
        }
        CredentialHeaders.ALL.forEach(routing.request().headers()::remove);
        return secret;
    }

    private static <T> Future<T> onLoop(RoutingContext routing, Uni<T> work) {
        return Future.fromCompletionStage(
                work.subscribeAsCompletionStage(), routing.vertx().getOrCreateContext());
    }
}
