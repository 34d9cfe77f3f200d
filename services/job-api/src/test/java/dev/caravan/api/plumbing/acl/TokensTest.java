package dev.caravan.api.plumbing.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.features.acl.AclPolicyRules;
import dev.caravan.api.features.acl.TokenRequest;
import dev.caravan.api.features.acl.TokenRules;
import dev.caravan.api.features.acl.TokenRules.Issued;
import dev.caravan.api.features.identity.IdentityVerifier;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.events.trust.NodeToken;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.CommitCodec;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TokensTest {
    private static final TokenRules.Lifetimes LIFETIMES =
            new TokenRules.Lifetimes(Duration.ofMinutes(1), Duration.ofDays(1));

    private final CallerResolver callers =
            new CallerResolver(Optional.of("cluster"), Optional.of("join"), new IdentityVerifier());
    private final Random random = new Random(1);
    private final StringBuilder stored = new StringBuilder();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private State state = State.empty("c", "t", 0);

    @Test
    void bootstrapWorksOnceUnlessItIsReset() {
        Issued<AclToken> first = commit(draft -> TokenRules.bootstrap(draft, "", 0));
        assertThat(caller(first.secret()).access().isManagement()).isTrue();
        assertThatThrownBy(() -> commit(draft -> TokenRules.bootstrap(draft, "", 0)))
                .hasMessageContaining("reset index: 1");
        commit(draft -> TokenRules.bootstrap(draft, "", 1));
        assertThatThrownBy(() -> commit(draft -> TokenRules.bootstrap(draft, "", 1)))
                .hasMessageContaining("reset index: 2");
    }

    @Test
    void aTokenFollowsItsRoleAndItsPolicy() {
        policy("web", "read");
        AclRole role = commit(AclPolicyRules.putRole("", body("{'Name': 'devs', 'Policies': [{'Name': 'web'}]}")));
        String secret = token("{'Type': 'client', 'Roles': [{'Name': 'devs'}]}").secret();
        assertThat(caller(secret).access().may("web", Capability.SUBMIT_JOB)).isFalse();
        policy("web", "write");
        assertThat(caller(secret).access().may("web", Capability.SUBMIT_JOB)).isTrue();
        commit(draft -> AclPolicyRules.deleteRole(draft, role.id()));
        assertThat(caller(secret).access().knowsOf("web")).isFalse();
    }

    @Test
    void theAnonymousPolicyIsNotForBadTokens() {
        policy("anonymous", "read");
        assertThat(caller("").access().may("web", Capability.READ_JOB)).isTrue();
        for (String bad : new String[] {"guess", "a.b.c", "cluster"}) {
            assertThat(caller(bad).access().knowsOf("web")).isFalse();
        }
    }

    @Test
    void aTokenEndsAtItsExpiryAndIsLaterSweptAway() {
        Issued<AclToken> issued = token("{'Type': 'management', 'ExpirationTTL': '1h'}");
        now = now.plusSeconds(3599);
        assertThat(caller(issued.secret()).isKnown()).isTrue();
        now = now.plusSeconds(1);
        assertThat(caller(issued.secret()).isKnown()).isFalse();
        now = now.plusSeconds(3600);
        token("{'Type': 'management'}");
        assertThat(state.table(Kind.ACL_TOKEN).all()).hasSize(1);
        assertThatThrownBy(() -> token("{'Type': 'management', 'ExpirationTTL': 1000}"))
                .hasMessageContaining("must last from");
    }

    @Test
    void aOneTimeTokenWorksOnceAndNoSecretIsStored() {
        Issued<AclToken> token = token("{'Type': 'management'}");
        String key = commit(draft -> TokenRules.oneTime(draft, token.token().accessorId(), token.secret()))
                .secret();
        Issued<AclToken> exchanged = commit(draft -> TokenRules.exchange(draft, key));
        assertThat(exchanged).isEqualTo(token);
        assertThatThrownBy(() -> commit(draft -> TokenRules.exchange(draft, key)))
                .hasMessageContaining("used");
        assertThat(stored).contains(token.token().accessorId()).doesNotContain(token.secret(), key);
    }

    @Test
    void servicesAreToldApartByTheirTokens() {
        var elm = new NodeId("elm");
        Caller node = callers.service(NodeToken.issue("cluster", elm).text());
        assertThat(node.speaksFor(elm)).isTrue();
        assertThat(node.speaksFor(new NodeId("fir"))).isFalse();
        assertThat(callers.service("cluster").speaksFor(elm)).isTrue();
        assertThat(callers.service("join").speaksFor(elm)).isFalse();
        assertThat(callers.service(NodeToken.issue("join", elm).text()).speaksFor(elm))
                .isFalse();
    }

    private Caller caller(String secret) {
        return callers.user(secret, state, now);
    }

    private void policy(String name, String level) {
        commit(AclPolicyRules.putPolicy(
                name, body("{'Rules': 'namespace \\'web\\' { policy = \\'" + level + "\\' }'}")));
    }

    private Issued<AclToken> token(String json) {
        return commit(draft -> TokenRules.create(draft, TokenRequest.read(body(json)), LIFETIMES));
    }

    private <T> T commit(Function<Draft, T> rule) {
        var draft = new Draft(state, now, random);
        T result = rule.apply(draft);
        var commit = draft.commit().orElseThrow();
        assertThat(PublicEvents.of(commit)).isEmpty();
        String encoded = new String(CommitCodec.encode(commit), StandardCharsets.UTF_8);
        stored.append(encoded);
        state = state.after(CommitCodec.decode(encoded));
        return result;
    }

    private static Body body(String json) {
        return Body.parse(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }
}
