package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.config.edge.Settings;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.Callers;
import dev.caravan.api.plumbing.acl.routes.Ask;
import dev.caravan.api.plumbing.acl.routes.RouteTable;
import dev.caravan.api.plumbing.acl.routes.Rule;
import dev.caravan.api.plumbing.acl.routes.Rule.Trait;
import dev.caravan.api.plumbing.acl.routes.Visibility;
import dev.caravan.api.plumbing.audit.edge.AuditTrail;
import dev.caravan.api.plumbing.http.Origins;
import dev.caravan.api.store.edge.History;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Decides whether a request may go on, by the rule that {@link RouteTable} has for its route. */
@Singleton
class Guard {
    /** An agent that has not registered yet. Unlike a refusal, it is worth repeating. */
    static final class NotJoined extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotJoined() {
            super("the join token is only for registering a node", null, false, false);
        }
    }

    private final Store store;
    private final History history;
    private final AuditTrail audit;
    private final Callers callers;
    private final Origins origins;
    private final boolean enabled;

    Guard(Store store, History history, AuditTrail audit, Settings settings) {
        this.store = store;
        this.history = history;
        this.audit = audit;
        this.callers = new Callers(settings.token(), settings.joinToken());
        this.origins = new Origins(settings.http().allowedHosts().orElse(Set.of()));
        this.enabled = settings.acl().enabled();
    }

    /** Completes at once, unless a request names what is not in memory or is about to be refused. */
    Future<Pass> check(RoutingContext routing) {
        try {
            RouteTable.Match match = RouteTable.match(routing.request().method().name(), routing.normalizedPath());
            var visit = new Visit(routing, match.rule(), match.name(), Credentials.take(routing));
            if (match.rule().is(Trait.FORWARDED)) {
                Forwarded.confine(routing);
            }
            if (match.rule().is(Trait.INTERNAL)) {
                return Future.succeededFuture(visit.fromService());
            }
            return enabled ? visit.fromUser() : Future.succeededFuture(visit.unchecked());
        } catch (Refusal | NotJoined refusal) {
            return Future.failedFuture(refusal);
        } catch (IllegalArgumentException e) {
            return Future.failedFuture(Refusal.invalid("the path is malformed: " + e.getMessage()));
        }
    }

    /** One request, on its event loop. */
    private final class Visit {
        private final RoutingContext routing;
        private final Query query;
        private final Rule rule;
        private final String name;
        private final String secret;
        private String namespace;
        private String bodyName = "";

        Visit(RoutingContext routing, Rule rule, String name, String secret) {
            this.routing = routing;
            this.query = new Query(routing.request());
            this.rule = rule;
            this.name = name;
            this.secret = secret;
            this.namespace = query.namedNamespace();
        }

        Pass unchecked() {
            requireOwnOrigin();
            return new Pass(rule, Caller.UNCHECKED, "", target(), null);
        }

        Pass fromService() {
            requireOwnOrigin();
            Caller caller = callers.service(secret);
            if (rule.allows().test(ask(caller, store.state()))) {
                return new Pass(rule, caller, "", target(), null);
            }
            throw caller.type() == Caller.Type.JOINING ? new NotJoined() : Access.denied("this needs " + rule.needs());
        }

        Future<Pass> fromUser() {
            Caller seen = callers.user(secret, store.state(), Instant.now());
            // Another replica may have made the token a moment ago.
            Future<Caller> known = seen.type() == Caller.Type.STRANGER && !rule.is(Trait.OPEN)
                    ? latest().map(state -> callers.user(secret, state, Instant.now()))
                    : Future.succeededFuture(seen);
            return known.compose(caller -> {
                if (!caller.isKnown()) {
                    requireOwnOrigin();
                }
                return rule.is(Trait.OPEN)
                        ? Future.succeededFuture(new Pass(rule, caller, secret, target(), null))
                        : learn(caller).compose(_ -> decide(caller));
            });
        }

        /** Finds what the rule needs that the path and the query do not say. */
        private Future<?> learn(Caller caller) {
            if (caller.type() == Caller.Type.STRANGER) {
                return Future.failedFuture(stranger());
            }
            if (rule.is(Trait.NAMED_IN_BODY)) {
                return SmallBody.peek(routing).map(body -> bodyName = body.text("Name"));
            }
            Rule.Subject subject = rule.subject();
            if (subject == null) {
                return Future.succeededFuture();
            }
            String id = subject.id().apply(ask(caller, store.state()));
            Optional<?> live = store.state().table(subject.kind()).get(id);
            Future<?> found = live.isPresent()
                    ? Future.succeededFuture(live.get())
                    : latest().compose(state -> onLoop(history.find(state, subject.kind(), id, subject.what())));
            return found.map(thing -> namespace = Visibility.namespaceOf(thing).orElseThrow());
        }

        private Future<Pass> decide(Caller caller) {
            Future<Caller> allowed = rule.allows().test(ask(caller, store.state()))
                    ? Future.succeededFuture(caller)
                    : latest().map(this::allowedIn)
                            .onFailure(_ -> audit.refused(routing, new Pass(rule, caller, "", target(), null)));
            return allowed.map(it -> {
                var pass = new Pass(rule, it, secret, target(), this::allowedIn);
                if (rule.is(Trait.FORWARDED) && rule.is(Trait.STREAMS)) {
                    Forwarded.endWhenRevoked(routing, () -> pass.renew(store.state()));
                }
                return pass;
            });
        }

        private Caller allowedIn(State state) {
            Caller caller = callers.user(secret, state, Instant.now());
            if (caller.type() == Caller.Type.STRANGER) {
                throw stranger();
            }
            if (!rule.allows().test(ask(caller, state))) {
                throw Access.denied("this needs " + rule.needs());
            }
            return caller;
        }

        private void requireOwnOrigin() {
            HttpServerRequest request = routing.request();
            if (!rule.is(Trait.PAGE)) {
                HostAndPort to = request.authority();
                origins.requireOwn(
                        to == null ? "" : to.port() < 0 ? to.host() : to.host() + ":" + to.port(),
                        request.isSSL(),
                        header -> Objects.requireNonNullElse(request.getHeader(header), ""));
            }
        }

        private Ask ask(Caller caller, State state) {
            return new Ask(caller, state, name, query::text, namespace, bodyName);
        }

        private Pass.Target target() {
            String in = rule.is(Trait.NAMESPACED) ? (namespace.isEmpty() ? query.namespace() : namespace) : "";
            return new Pass.Target(in, name.isEmpty() ? bodyName : name);
        }

        private Future<State> latest() {
            return onLoop(store.sync()).map(_ -> store.state());
        }

        private <T> Future<T> onLoop(Uni<T> work) {
            return Future.fromCompletionStage(
                    work.subscribeAsCompletionStage(), routing.vertx().getOrCreateContext());
        }
    }

    private static Refusal stranger() {
        return Access.denied("the token is unknown, or has expired");
    }
}
