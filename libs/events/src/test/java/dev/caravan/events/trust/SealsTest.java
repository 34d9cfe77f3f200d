package dev.caravan.events.trust;

import static dev.caravan.events.Topics.ALLOCATION_STATUS;
import static dev.caravan.events.Topics.ASSIGNMENTS;
import static dev.caravan.events.Topics.HEARTBEATS;
import static dev.caravan.events.Topics.PLANS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.chain.ChainLink;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SealsTest {
    private static final String TOKEN = "the cluster's token";
    private static final NodeId ELM = new NodeId("elm");
    private static final NodeId FIR = new NodeId("fir");
    private static final Plan PLAN = new Plan(1, 1, new PlanBasis(null, 0, Map.of(), Map.of(), Map.of()), List.of());

    private final Seals cluster = Seals.of(TOKEN);
    private final Seals elm = Seals.of(NodeToken.issue(TOKEN, ELM).text());

    @Test
    void aNodeIsBelievedAboutItself() {
        for (Heartbeat beat : List.of(
                new Heartbeat.Agent(ELM, 3),
                new Heartbeat.ConsulSync(Set.of(ELM)),
                new Heartbeat.ConsulSync(Set.of()))) {
            assertThat(cluster.read(HEARTBEATS, elm.write(HEARTBEATS, beat), Heartbeat.class))
                    .isEqualTo(beat);
        }
    }

    @Test
    void theVariablesOfServicesAreHiddenFromOtherReadersOfKafka() {
        TaskState task = TaskState.PENDING.withServiceVariables(Map.of("PASSWORD", "sésame"));
        // A task may have the member's name.
        var status = new AllocationStatus(
                new AllocId("a"), 1, ClientStatus.RUNNING, "", Map.of("ServiceVariables", task), null, true, Map.of());
        StatusReport report = new StatusReport.FromAgent(ELM, 1, List.of(status));

        byte[] record = elm.write(ALLOCATION_STATUS, report);

        assertThat(new String(record, StandardCharsets.UTF_8)).doesNotContain("PASSWORD", "sésame");
        assertThat(cluster.read(ALLOCATION_STATUS, record, StatusReport.class)).isEqualTo(report);
        assertThat(elm.read(ALLOCATION_STATUS, record, StatusReport.class)).isEqualTo(report);
    }

    @Test
    void aNodeIsNotBelievedAboutAnotherNorAsTheControlPlane() {
        assertRefusedFromElm(HEARTBEATS, new Heartbeat.Agent(FIR, 3), Heartbeat.class);
        assertRefusedFromElm(HEARTBEATS, new Heartbeat.ConsulSync(Set.of(ELM, FIR)), Heartbeat.class);
        assertRefusedFromElm(HEARTBEATS, new Heartbeat.Probe("1@1"), Heartbeat.class);
        assertRefusedFromElm(ALLOCATION_STATUS, new StatusReport.FromAgent(FIR, 1, List.of()), StatusReport.class);
        assertRefusedFromElm(ALLOCATION_STATUS, new StatusReport.FromConsul(FIR, Map.of()), StatusReport.class);
        assertRefusedFromElm(ASSIGNMENTS, assignment(FIR), AssignmentUpdate.class);
        assertRefusedFromElm(ASSIGNMENTS, assignment(ELM), AssignmentUpdate.class);
        assertRefusedFromElm(PLANS, PLAN, Plan.class);
    }

    @Test
    void aNodeBelievesItsOwnAssignmentsFromItsOwnClusterAlone() {
        AssignmentUpdate update = assignment(ELM);
        assertThat(elm.read(ASSIGNMENTS, cluster.write(ASSIGNMENTS, update), AssignmentUpdate.class))
                .isEqualTo(update);
        byte[] foreign = Seals.of("another token").write(ASSIGNMENTS, update);
        assertThatThrownBy(() -> elm.read(ASSIGNMENTS, foreign, AssignmentUpdate.class))
                .hasMessageContaining("seal");
    }

    @Test
    void theSealCoversEveryByteAndTheTopic() {
        byte[] record = cluster.write(PLANS, PLAN);
        assertThat(cluster.read(PLANS, record, Plan.class)).isEqualTo(PLAN);
        assertThatThrownBy(() -> cluster.read(HEARTBEATS, record, Plan.class)).hasMessageContaining("seal");
        for (int i = 0; i < record.length; i++) {
            byte[] changed = record.clone();
            changed[i] ^= 1;
            assertThatThrownBy(() -> cluster.read(PLANS, changed, Plan.class)).isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void withoutATokenNothingIsAddedAndASealedRecordStillReads() {
        assertThat(Seals.of("").write(PLANS, PLAN)).isEqualTo(Json.bytes(PLAN));
        assertThat(Json.read(cluster.write(PLANS, PLAN), Plan.class)).isEqualTo(PLAN);
    }

    private void assertRefusedFromElm(String topic, Object message, Class<?> type) {
        for (byte[] record : List.of(Json.bytes(message), elm.seal(topic, ELM, Json.bytes(message)))) {
            assertThatThrownBy(() -> cluster.read(topic, record, type)).hasMessageContaining("seal");
        }
        assertThat(cluster.read(topic, cluster.write(topic, message), type)).isEqualTo(message);
    }

    private static AssignmentUpdate assignment(NodeId node) {
        return new AssignmentUpdate(new ChainLink("t", 1, 2, 0, 1), node, null, List.of(), "");
    }
}
