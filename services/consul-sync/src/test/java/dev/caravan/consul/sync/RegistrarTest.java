package dev.caravan.consul.sync;

import static dev.caravan.consul.Fixtures.serviceJob;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.consul.Fixtures;
import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.events.internal.UnknownAllocations;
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
import java.util.Map;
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
    void anAllocationWhoseServicesCannotBeWorkedOutSaysSoAndHoldsUpNoOther() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE);
        Allocation broken =
                Fixtures.serving(new AllocId("broken"), JOB, node, 80).withTaskGroup("absent");
        Allocation neighbour = Fixtures.serving(new AllocId("neighbour"), JOB, node, 81);
        registrar.replaced(List.of(Fixtures.view(node, List.of(broken, neighbour))));
        registrar.jobFetched(Fixtures.hash(JOB), JOB);

        assertThat(acceptAll(listedEmpty())).isOne();

        var reported = registrar.reports(NOW).getFirst().allocations();
        assertThat(reported.get(neighbour.id()).services()).hasSize(1);
        assertThat(reported.get(broken.id()).refusals())
                .singleElement()
                .asString()
                .contains("could not work out");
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

    @Test
    void aGuardedNameWaitsForOneVerdictAndARefusedOneIsAskedForAgain() {
        registrar.guardNames(true);
        start(Fixtures.node("elm", "10.0.0.1", REMOTE), 3);
        ConsulAgentSync agent = listedEmpty();
        assertThat(acceptAll(agent)).isZero();
        assertThat(registrar.reports(NOW)).isEmpty();

        answer("it is another's");
        assertThat(acceptAll(agent)).isZero();
        assertThat(registrar.reports(NOW)).singleElement().asString().contains("shop", "it is another's");

        IntStream.range(0, 3).forEach(_ -> registrar.tick());
        answer("");
        assertThat(acceptAll(agent)).isEqualTo(3);
        IntStream.range(0, 9).forEach(_ -> registrar.tick());
        assertThat(registrar.nextNameRequest()).isEmpty();
    }

    @Test
    void whatIsRegisteredStaysWhileJobApiGivesNoVerdict() {
        start(Fixtures.node("elm", "10.0.0.1", REMOTE), 2);
        ConsulAgentSync agent = listedEmpty();
        assertThat(acceptAll(agent)).isEqualTo(2);

        registrar.guardNames(true);
        assertThat(registrar.nextNameRequest()).isPresent();
        registrar.namesAnswered(List.of());
        assertThat(acceptAll(agent)).isZero();

        registrar.tick();
        answer("");
        assertThat(acceptAll(agent)).isZero();
    }

    @Test
    void aNameThatTurnsOutToBeConsulsOwnIsNotRegistered() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE).withMeta(Map.of("role", "CONSUL"));
        Job job = Fixtures.job("shop", Fixtures.service("${meta.role}", "") + Fixtures.service("shop", ""), "");
        registrar.replaced(List.of(Fixtures.view(node, List.of(Fixtures.serving(new AllocId("a"), job, node, 80)))));
        registrar.jobFetched(Fixtures.hash(job), job);

        assertThat(acceptAll(listedEmpty())).isOne();
        assertThat(registrar.reports(NOW)).singleElement().asString().contains("CONSUL", "Consul's own");
    }

    @Test
    void aProcessOnARevokedNodeRemovesWhatItRegistered() {
        start(Fixtures.node("elm", "10.0.0.1", REMOTE), 2);
        ConsulAgentSync agent = listedEmpty();
        acceptAll(agent);

        registrar.revoked();

        assertThat(agent.nextWrite(NOW).orElseThrow().write()).isInstanceOf(ConsulWrite.Deregister.class);
    }

    private void answer(String refusal) {
        List<NameRequest.Use> uses = registrar.nextNameRequest().orElseThrow().uses();
        assertThat(uses).extracting(NameRequest.Use::name).containsExactly("shop");
        registrar.namesAnswered(List.of(new NameRequest.Verdict(uses.getFirst(), refusal)));
    }

    @Test
    void anEntryThatWasNeverAssignedOutlastsTheDoubtAndOneThatEndedDoesNot() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE);
        List<Allocation> all = start(node, 2);
        ConsulAgentSync agent = listedEmpty();
        acceptAll(agent);
        registrar.changed(Fixtures.view(node, all.subList(1, 2)), all.subList(0, 1));

        registrar.doubtStraysFor(2);
        registrar.changed(Fixtures.view(node, List.of()), all.subList(1, 2));
        assertThat(acceptAll(agent)).isOne();

        registrar.tick();
        assertThat(acceptAll(agent)).isZero();
        registrar.tick();
        assertThat(acceptAll(agent)).isOne();
    }

    @Test
    void aNodesOldWordOnForgottenWorkDoesNotEndTheDoubt() {
        Node node = Fixtures.node("elm", "10.0.0.1", REMOTE);
        List<Allocation> all = start(node, 1);
        ConsulAgentSync agent = listedEmpty();
        acceptAll(agent);
        String timeline = Fixtures.view(node, all).timeline();
        Node inBackup =
                node.withAttributes(new UnknownAllocations(timeline, List.of(new AllocId("older"))).asAttributes());
        registrar.changed(Fixtures.view(inBackup, List.of()), all);

        registrar.doubtStraysFor(2);
        agent.reconsiderStrays();

        assertThat(acceptAll(agent)).isZero();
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
