package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.cluster.Event;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.ledger.garbage.GarbageRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.membership.JoinTokenRules;
import dev.caravan.ledger.membership.MembershipRules;
import dev.caravan.ledger.membership.RevocationRules;
import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.nodes.NodePoolRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.format.FormatNeeded;
import dev.caravan.model.id.Ids;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.outline.JobOutline;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MembershipTest {
    private static final String CONFIGURED = "hash of caravan.join-token";
    private static final Invitation SETTING = new Invitation.Configured(CONFIGURED, Set.of("default"));
    private static final Invitation NOTHING = new Invitation.Other("hash of some guess");

    private final TestLedger ledger = new TestLedger(1);
    private final Node birch = ledger.join("birch", "10.0.0.1", "first", 0);

    @Test
    void theConfiguredTokenAdmitsOnlyToItsPools() {
        assertThat(register(machine("elm", "default"), SETTING).nodePool()).isEqualTo("default");
        assertThatThrownBy(() -> register(machine("fir", "gpu"), SETTING))
                .hasMessageContainingAll("caravan.join-pools", "join-token create --pool gpu");
        assertThat(NodePoolRules.find(ledger.state, "gpu")).isEmpty();
        assertThatThrownBy(() -> register(machine("fir", "default"), NOTHING))
                .hasMessageContaining("needs a join token");

        var anywhere = new Invitation.Configured(CONFIGURED, Set.of("all"));
        assertThat(register(machine("fir", "gpu"), anywhere).nodePool()).isEqualTo("gpu");
    }

    @Test
    void aJoinTokenDecidesThePoolUntilItExpiresAndItsNodesOutliveIt() {
        JoinTokenRules.Created made = create("gpu", 4);
        Invitation token = shown(made);
        assertThat(Json.text(ledger.state.table(Kind.JOIN_TOKEN).all().toList()))
                .doesNotContain(made.secret());

        assertThatThrownBy(() -> register(machine("elm", "db"), token))
                .hasMessageContaining("is for the node pool \"gpu\"");
        assertThat(register(machine("elm", "default"), token).nodePool()).isEqualTo("gpu");
        assertThat(register(machine("fir", "gpu"), token).nodePool()).isEqualTo("gpu");
        assertThatThrownBy(() -> register(machine("oak", "gpu"), token)).hasMessageContaining("expired at");

        ledger.commit(draft -> JoinTokenRules.delete(draft, made.token().id()));
        assertThatThrownBy(() -> register(machine("oak", "gpu"), token)).hasMessageContaining("needs a join token");
        assertThat(register(machine("elm", "gpu").withNodeClass("new"), token).nodeClass())
                .isEqualTo("new");
    }

    @Test
    void aJoinTokenMustExpireAndNameOnePool() {
        assertThatThrownBy(() -> create("all", 60)).hasMessageContaining("cannot be a node's pool");
        assertThatThrownBy(() -> create("gpu", 0)).hasMessageContaining("TTL");
        assertThatThrownBy(() -> create("gpu", Long.MAX_VALUE)).hasMessageContaining("TTL");
    }

    @Test
    void noTokenLetsANodeMoveItself() {
        for (Invitation invitation : List.of(shown(create("gpu", 60)), SETTING, NOTHING, Invitation.TRUSTED)) {
            Node node = register(birch.withNodePool("gpu"), invitation);

            assertThat(node.nodePool()).isEqualTo("default");
            assertThat(node.events().getLast().message()).contains("stays in the pool \"default\"", "--pool gpu");
        }
        assertThat(NodePoolRules.find(ledger.state, "gpu")).isEmpty();
    }

    @Test
    void anOperatorMovesANodeOnceItsOldPoolsWorkHasLeft() {
        Allocation web = ledger.place(submit("web", "default"), birch);
        ledger.place(submit("logs", "all"), birch);
        assertThatThrownBy(() -> ledger.commit(draft -> NodePoolRules.move(draft, birch.id(), "gpu")))
                .hasMessageEndingWith(": default/web. Drain it first");

        ledger.report(web, 1, 1, ClientStatus.COMPLETE);
        ledger.commit(draft -> NodePoolRules.move(draft, birch.id(), "gpu"));

        assertThat(register(birch, NOTHING).nodePool()).isEqualTo("gpu");
    }

    @Test
    void theNameOfANodeIsTakenUntilThatIsDown() {
        Node twin = machine("elm", "default").withName("BIRCH");
        assertThatThrownBy(() -> register(twin, SETTING))
                .hasMessageContainingAll("belongs to node birch", "caravan.node.name");
        register(machine("elm", "default"), SETTING);
        assertThatThrownBy(() -> register(twin, NOTHING)).hasMessageContaining("belongs to node birch");

        ledger.run(draft -> NodeRules.setStatus(draft, birch.id(), NodeStatus.DOWN, "silent"));

        assertThat(register(twin, NOTHING).name()).isEqualTo("BIRCH");
        assertThat(register(birch, NOTHING).status()).isEqualTo(NodeStatus.READY);
    }

    @Test
    void aRevokedNodeLosesItsWorkAtOnceAndIsNotBelieved() {
        JobOutline job = submit("web", "default");
        Allocation neighbour = ledger.place(job, register(machine("elm", "default"), SETTING));
        Allocation web = ledger.report(ledger.place(job, birch), 1, 1, ClientStatus.RUNNING);
        ledger.confirm(web, 1, web.registrationIndex(), "web");
        ledger.commit(draft -> DrainRules.begin(draft, birch.id(), Duration.ZERO, false, Map.of()));

        Node revoked = revoke(birch, true).node();

        assertThat(PublicEvents.of(ledger.commits.getLast()))
                .extracting(Event::type)
                .contains("NodeRevoked");
        assertThat(revoked.drainStrategy()).isNull();
        Allocation lost = ledger.now(web);
        assertThat(lost.clientStatus()).isEqualTo(ClientStatus.LOST);
        assertThat(lost.isSettled()).isTrue();
        assertThat(ledger.now(neighbour)).isEqualTo(neighbour);
        assertThat(ledger.state.table(Kind.NODE_ACCESS).get("birch")).isEmpty();

        assertThat(ledger.report(web, revoked.session(), 9, ClientStatus.RUNNING))
                .isEqualTo(lost);
        assertThat(ledger.confirm(web, 9, Long.MAX_VALUE, "web")).isEqualTo(lost);
        ledger.run(draft -> NodeRules.setStatus(draft, birch.id(), NodeStatus.READY, "heard again"));
        assertThatThrownBy(
                        () -> ledger.commit(draft -> NodeRules.setEligibility(draft, birch.id(), Eligibility.ELIGIBLE)))
                .hasMessageContaining("revoked");
        assertThat(revoke(birch, false).node()).isEqualTo(revoked);
    }

    @Test
    void aRevokedNodeStaysOutAfterItIsCollected() {
        revoke(birch, true);
        int collected = ledger.commit(draft ->
                GarbageRules.collectNode(draft, new Garbage(Instant.MAX, Instant.MAX, Instant.MAX), birch.id()));
        assertThat(collected).isOne();

        for (Invitation invitation : List.of(shown(create("default", 60)), SETTING, Invitation.TRUSTED)) {
            assertThatThrownBy(() -> register(birch, invitation)).hasMessageContaining("was revoked at");
        }
    }

    @Test
    void theJoinTokensOfARevokedNodeAdmitNoOther() {
        JoinTokenRules.Created held = create("default", 60);
        Invitation unrelated = shown(create("default", 60));
        Node elm = register(machine("elm", "default"), SETTING);
        Node fir = register(machine("fir", "default"), shown(held));
        register(elm, shown(held));
        register(elm, NOTHING);

        RevocationRules.Result result = revoke(elm, false);

        assertThat(result.deletedTokens()).containsExactly(held.token());
        assertThat(result.configuredTokenRetired()).isTrue();
        for (Invitation retired : List.of(SETTING, shown(held))) {
            assertThatThrownBy(() -> register(machine("oak", "default"), retired))
                    .hasMessageContaining("retired when node elm");
        }
        assertThat(register(fir, shown(held)).status()).isEqualTo(NodeStatus.READY);
        assertThat(register(machine("oak", "default"), unrelated).status()).isEqualTo(NodeStatus.READY);
        var changed = new Invitation.Configured("hash of a new one", Set.of("default"));
        assertThat(register(machine("yew", "default"), changed).status()).isEqualTo(NodeStatus.READY);
    }

    @Test
    void aNodeThatJoinedAtFormatOneHeldTheConfiguredToken() {
        assertThat(revoke(birch, false).configuredTokenRetired()).isTrue();
    }

    @Test
    void theTokenMayBeKeptAndAnAgentCannotCallItselfRevoked() {
        revoke(register(machine("elm", "default"), SETTING), true);

        assertThat(register(machine("fir", "default").withRevoked(true), SETTING)
                        .revoked())
                .isFalse();
    }

    @Test
    void atFormatOneANodeJoinsAndKeepsItsPoolAndNothingNewerIsStored() {
        var draft = new Draft(State.empty("cluster", "timeline", 7), Instant.EPOCH, ledger.random);
        for (String pool : List.of("default", "gpu")) {
            var request = new NodeRegistration(machine("elm", pool), "secret", pool, 0, null);
            assertThat(MembershipRules.register(draft, request, SETTING).nodePool())
                    .isEqualTo("default");
        }
        assertThatThrownBy(() -> RevocationRules.revoke(draft, new NodeId("elm"), Optional.empty(), false))
                .isInstanceOf(FormatNeeded.class);
    }

    private Node machine(String name, String pool) {
        return birch.withId(new NodeId(name)).withName(name).withNodePool(pool);
    }

    /** Each call is that of a new agent process. */
    private Node register(Node node, Invitation invitation) {
        var request = new NodeRegistration(node, "secret", Ids.uuid(ledger.random), 0, null);
        return ledger.commit(draft -> MembershipRules.register(draft, request, invitation));
    }

    private JobOutline submit(String id, String pool) {
        JobOutline job = TestLedger.outline(id, "a").withNodePool(pool);
        return ledger.commit(draft -> JobRules.register(draft, job, OptionalLong.empty(), Trigger.JOB_REGISTER))
                .job();
    }

    private JoinTokenRules.Created create(String pool, long seconds) {
        return ledger.commit(draft -> JoinTokenRules.create(draft, pool, Duration.ofSeconds(seconds)));
    }

    private static Invitation shown(JoinTokenRules.Created made) {
        return new Invitation.Other(Digest.of(made.secret().getBytes(StandardCharsets.UTF_8)));
    }

    private RevocationRules.Result revoke(Node node, boolean keepTokens) {
        return ledger.commit(draft -> RevocationRules.revoke(draft, node.id(), Optional.of(CONFIGURED), keepTokens));
    }
}
