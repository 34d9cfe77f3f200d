package dev.caravan.consul.sync;

import static dev.caravan.consul.Fixtures.serviceJob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.consul.Fixtures;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.Node;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RegistrarTest {
    private static final Instant NOW = Instant.EPOCH;
    private static final Job JOB = serviceJob("shop", "");
    private static final ConsulAgent REMOTE = new ConsulAgent(URI.create("http://10.0.0.1:8500"), "elm");

    private final Registrar registrar = new Registrar(new ServedNodes(Set.of(), _ -> false), "");

    @Test
    void aChangeIsConfirmedByItsOneWriteAndReportedUntilItIsCommitted() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE);
        Allocation allocation = start(node, 1).getFirst();
        ConsulAgentSync agent = listedEmpty();

        ConsulAgentSync.Attempt attempt = agent.nextWrite(NOW).orElseThrow();
        assertThat(registrar.reports(NOW)).isEmpty();
        agent.accepted(attempt);
        assertThat(agent.nextWrite(NOW)).isEmpty();
        var reports = registrar.reports(NOW);
        Allocation committed =
                allocation.withRegistrations(reports.getFirst().allocations().get(allocation.id()));
        assertThat(committed.isRegistrationConfirmed()).isTrue();

        registrar.tick();
        assertThat(registrar.reports(NOW)).isEqualTo(reports);
        registrar.changed(Fixtures.view(node, List.of(committed)), List.of(committed));
        registrar.tick();
        assertThat(registrar.reports(NOW)).isEmpty();
    }

    @Test
    void aCommittedChangeOvertakesARefill() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE);
        var all = new ArrayList<>(start(node, 50));
        ConsulAgentSync agent = listedEmpty();
        acceptAll(agent);
        listedEmpty();
        agent.accepted(agent.nextWrite(NOW).orElseThrow());

        all.add(Fixtures.serving(new AllocId("new"), JOB, node, 80));
        registrar.changed(Fixtures.view(node, all), List.of(all.getLast()));

        assertThat(agent.nextWrite(NOW).orElseThrow().allocation()).isEqualTo(new AllocId("new"));
    }

    @Test
    void amongFiveThousandServicesOneChangeIsOneWrite() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE);
        var all = new ArrayList<>(start(node, 5000));
        ConsulAgentSync agent = listedEmpty();
        assertThat(acceptAll(agent)).isEqualTo(5000);

        all.set(7, all.get(7).withDesiredStatus(DesiredStatus.STOP).withRegistrationIndex(2));
        registrar.changed(Fixtures.view(node, all), List.of(all.get(7)));

        assertThat(acceptAll(agent)).isEqualTo(1);
    }

    @Test
    void anotherMachinesLoopbackAgentIsNotMistakenForTheOneHere() {
        start(Fixtures.node("elm", "10.0.0.1", new ConsulAgent(URI.create("http://127.0.0.1:8500"), "elm")), 1);
        ConsulAgentSync agent = listedEmpty();

        registrar.identified(agent, "headquarters");
        assertThat(agent.nextWrite(NOW)).isEmpty();
        assertThat(registrar.reports(NOW)).isEmpty();
        assertThat(registrar.heartbeat().reachable()).isEmpty();

        registrar.identified(agent, "elm");
        assertThat(agent.nextWrite(NOW)).isPresent();
    }

    @Test
    void aNodeWithoutConsulSaysSoOnItsAllocations() {
        start(Fixtures.node("elm", "10.0.0.1", null), 1);

        assertThat(registrar.reports(NOW)).singleElement().asString().contains("shop", "has no Consul agent");
    }

    private List<Allocation> start(Node node, int count) {
        var all = IntStream.range(0, count)
                .mapToObj(i -> Fixtures.serving(new AllocId("a" + i), JOB, node, 80))
                .toList();
        registrar.replaced(List.of(Fixtures.view(node, all)));
        registrar.jobFetched(Fixtures.hash(JOB), JOB);
        return all;
    }

    private static int acceptAll(ConsulAgentSync agent) {
        int writes = 0;
        for (var next = agent.nextWrite(NOW); next.isPresent(); next = agent.nextWrite(NOW)) {
            agent.accepted(next.get());
            writes++;
        }
        return writes;
    }

    private ConsulAgentSync listedEmpty() {
        ConsulAgentSync agent = registrar.agents().iterator().next();
        agent.listingBegan();
        agent.listed(List.of());
        return agent;
    }
}
