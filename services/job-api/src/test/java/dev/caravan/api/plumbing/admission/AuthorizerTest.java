package dev.caravan.api.plumbing.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.Declared;
import dev.caravan.api.Jobs;
import dev.caravan.api.features.acl.AclPolicyRules;
import dev.caravan.api.features.acl.TokenRequest;
import dev.caravan.api.features.acl.TokenRules;
import dev.caravan.api.features.identity.IdentityVerifier;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.CallerResolver;
import dev.caravan.api.plumbing.admission.Authorizer.Admit;
import dev.caravan.api.plumbing.admission.Authorizer.CatchUp;
import dev.caravan.api.plumbing.admission.Authorizer.Deny;
import dev.caravan.api.plumbing.admission.Authorizer.Fetched;
import dev.caravan.api.plumbing.admission.Authorizer.FindInHistory;
import dev.caravan.api.plumbing.admission.Authorizer.Step;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AuthorizerTest {
    private static final Fetched CAUGHT_UP = Fetched.NOTHING.afterCatchUp();

    private final Random random = new Random(1);
    private final Map<String, String> headers = new HashMap<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private State state = State.empty("c", "t", 0);
    private boolean acls = true;
    private String namespace = "";

    @Test
    void anAllowedRequestIsAdmittedWithNothingFetched() {
        String secret = token("namespace 'default' { policy = 'read' }");
        Permit permit = admitted(decide("GET /v1/job/web", secret, Fetched.NOTHING));
        assertThat(permit.target()).isEqualTo(new Permit.Target("default", "web"));
        assertThat(permit.caller().isKnown()).isTrue();
    }

    @Test
    void aTokenFromAnotherReplicaIsLookedForBeforeItIsRefused() {
        State before = state;
        String secret = token("node { policy = 'read' }");
        State after = state;
        state = before;
        assertThat(decide("GET /v1/nodes", secret, Fetched.NOTHING)).isEqualTo(new CatchUp());
        assertThatThrownBy(() -> decide("GET /v1/nodes", secret, CAUGHT_UP)).hasMessageContaining("unknown");
        state = after;
        assertThat(decide("GET /v1/nodes", secret, CAUGHT_UP)).isInstanceOf(Admit.class);
    }

    @Test
    void aDenialIsFinalOnlyInTheLatestStateAndTellsWhoTriedWhat() {
        String secret = token("namespace 'default' { policy = 'read' }");
        assertThat(decide("DELETE /v1/job/web", secret, Fetched.NOTHING)).isEqualTo(new CatchUp());
        assertThat(decide("DELETE /v1/job/web", secret, CAUGHT_UP)).isInstanceOfSatisfying(Deny.class, it -> {
            assertThat(it.refusal()).hasMessageContaining("submit-job");
            assertThat(it.attempt().target().name()).isEqualTo("web");
            assertThat(it.attempt().secret()).isEmpty();
        });
        assertThat(decide("GET /v1/new", secret, CAUGHT_UP)).isInstanceOf(Deny.class);
    }

    @Test
    void aBadTokenDoesNoHarmOnAPublicOperation() {
        assertThat(admitted(decide("GET /v1/regions", "guess", Fetched.NOTHING))
                        .caller()
                        .isKnown())
                .isFalse();
    }

    @Test
    void theSubjectsNamespaceCountsInPlaceOfTheRequests() {
        String secret = token("namespace 'web' { policy = 'read' }");
        Evaluation inDefault = Objects.requireNonNull(commit(draft -> {
                    Ledger.found(draft);
                    return JobRules.register(
                            draft, Jobs.holding("j", "a").outline(), OptionalLong.empty(), Trigger.JOB_REGISTER);
                })
                .evaluation());
        namespace = "web";
        assertThat(decide("GET /v1/evaluation/" + inDefault.id(), secret, CAUGHT_UP))
                .isInstanceOf(Deny.class);

        assertThat(decide("GET /v1/evaluation/old", secret, Fetched.NOTHING)).isEqualTo(new CatchUp());
        assertThat(decide("GET /v1/evaluation/old", secret, CAUGHT_UP))
                .isInstanceOfSatisfying(
                        FindInHistory.class, it -> assertThat(it.id()).isEqualTo("old"));
        assertThat(decide("GET /v1/evaluation/old", secret, CAUGHT_UP.withSubject(inDefault)))
                .isInstanceOf(Deny.class);
        assertThat(decide("GET /v1/evaluation/old", secret, CAUGHT_UP.withSubject(inDefault.withNamespace("web"))))
                .isInstanceOf(Admit.class);
    }

    @Test
    void aPoolThatTheBodyNamesIsLeftToTheResourceOnlyForAWriterOfPools() {
        String secret = token("node_pool 'gpu' { policy = 'write' }");
        assertThat(decide("PUT /v1/node/pools", secret, CAUGHT_UP)).isInstanceOf(Admit.class);
        assertThat(decide("PUT /v1/node/pool/gpu", secret, CAUGHT_UP)).isInstanceOf(Admit.class);
        assertThat(decide("PUT /v1/node/pool/db", secret, CAUGHT_UP)).isInstanceOf(Deny.class);
        assertThat(decide("PUT /v1/node/pools", token("node_pool '*' { policy = 'read' }"), CAUGHT_UP))
                .isInstanceOf(Deny.class);
    }

    @Test
    void aPermitEndsWithItsPolicyOrItsToken() {
        Permit permit = admitted(decide("GET /v1/nodes", token("node { policy = 'read' }"), Fetched.NOTHING));
        State granted = state;
        permit.renew(granted);
        commit(draft -> AclPolicyRules.deletePolicy(draft, "p"));
        assertThatThrownBy(() -> permit.renew(state)).hasMessageContaining("node:read");
        now = now.plusSeconds(3600);
        assertThatThrownBy(() -> permit.renew(granted)).hasMessageContaining("expired");
    }

    @Test
    void servicesShowTheirTokensEvenWithAclsOff() {
        acls = false;
        assertThat(admitted(decide("DELETE /v1/job/web", "", Fetched.NOTHING)).caller())
                .isEqualTo(Caller.UNCHECKED);
        assertThat(decide("GET /internal/v1/cluster", "cluster", Fetched.NOTHING))
                .isInstanceOf(Admit.class);
        assertThat(decide("PUT /internal/v1/nodes", "join", Fetched.NOTHING)).isInstanceOf(Admit.class);
        assertThatThrownBy(() -> decide("GET /internal/v1/cluster", "", Fetched.NOTHING))
                .isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> decide("GET /internal/v1/assignments", "join", Fetched.NOTHING))
                .isInstanceOf(Authorizer.NotJoined.class);
    }

    @Test
    void anotherSitesPageNeedsAValidTokenForAllButTheUisFiles() {
        String secret = token("node { policy = 'read' }");
        headers.put("Origin", "http://other.example");
        assertThat(decide("GET /v1/nodes", secret, CAUGHT_UP)).isInstanceOf(Admit.class);
        assertThat(decide("GET /ui/jobs/", "", CAUGHT_UP)).isInstanceOf(Admit.class);
        assertThatThrownBy(() -> decide("PUT /v1/acl/bootstrap", "", CAUGHT_UP)).hasMessageContaining("another origin");
        acls = false;
        assertThatThrownBy(() -> decide("GET /v1/nodes", secret, CAUGHT_UP)).hasMessageContaining("another origin");
    }

    @Test
    void changesAreAuditedWhateverTheirMethodAndQuestionsAreNot() {
        assertThat(Stream.of(
                        "POST /v1/jobs", "DELETE /v1/var/a", "GET /v1/client/gc", "GET /v1/client/allocation/a/exec"))
                .allMatch(it -> match(it).rule().isAudited(it.split(" ", 2)[0]));
        assertThat(Stream.of("GET /v1/jobs", "PUT /v1/job/a/plan", "PUT /v1/search", "PUT /internal/v1/lease"))
                .noneMatch(it -> match(it).rule().isAudited(it.split(" ", 2)[0]));
    }

    private Step decide(String line, String secret, Fetched fetched) {
        var callers = new CallerResolver(Optional.of("cluster"), Optional.of("join"), new IdentityVerifier());
        var request = new Authorizer.Request(
                match(line).rule(),
                match(line).name(),
                secret,
                namespace,
                "127.0.0.1:4646",
                false,
                () -> true,
                _ -> "",
                name -> headers.getOrDefault(name, ""));
        return new Authorizer(callers, new OriginPolicy(Set.of(), false), acls, () -> now)
                .decide(request, fetched, state);
    }

    private static OperationTable.Match match(String line) {
        String[] parts = line.split(" ", 2);
        return Declared.OPERATIONS.match(parts[0], parts[1]);
    }

    private static Permit admitted(Step step) {
        assertThat(step).isInstanceOf(Admit.class);
        return ((Admit) step).permit();
    }

    /** Makes a token that lasts an hour, and gives its secret. */
    private String token(String rules) {
        commit(AclPolicyRules.putPolicy("p", new Body(Json.tree(Map.of("Rules", rules.replace('\'', '"'))), "")));
        var request = new TokenRequest(
                "", false, List.of("p"), List.of(), false, Optional.of(Duration.ofHours(1)), Optional.empty());
        return commit(draft ->
                        TokenRules.create(draft, request, new TokenRules.Lifetimes(Duration.ZERO, Duration.ofDays(1))))
                .secret();
    }

    private <T> T commit(Function<Draft, T> rule) {
        var draft = new Draft(state, now, random);
        T result = rule.apply(draft);
        state = state.after(draft.commit().orElseThrow());
        return result;
    }
}
