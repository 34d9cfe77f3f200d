package dev.caravan.consul.sync;

import static dev.caravan.consul.Fixtures.check;
import static dev.caravan.consul.Fixtures.job;
import static dev.caravan.consul.Fixtures.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.consul.Fixtures;
import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.diff.HeldService;
import dev.caravan.consul.diff.OwnerMarks;
import dev.caravan.consul.diff.WantedService;
import dev.caravan.events.feed.NodeView;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Registration;
import dev.caravan.workload.ResolvedCheck;
import dev.caravan.workload.ServiceId;
import dev.caravan.workload.Workload;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Commits, damage, slow listings, and writes that are refused or unanswered, in an order that a seed decides. */
class ConvergenceTest {
    private static final ConsulAgent AGENT = new ConsulAgent(URI.create("http://consul.test:8500"), "shared");
    private static final Node NODE = Fixtures.node("elm", "10.0.0.1", AGENT);
    private static final List<Job> JOBS = List.of(
            job("j", "", ""),
            job("j", service("a", "tags = [\"x\"]\n canary_tags = [\"y\"]"), ""),
            job("j", service("a", check("one", "tcp", "")), service("b", "")),
            job("j", service("a", check("one", "tcp", "") + check("two", "http", "path = \"/\"")), ""),
            job(
                    "j",
                    service("a", check("two", "http", "path = \"/\"")) + service("a", ""),
                    service("b", "meta { k = \"v\" }")));

    private final Registrar registrar = new Registrar(new ServedNodes(Set.of(NODE.id()), _ -> false), "");
    private final Map<AllocId, Allocation> allocations = new TreeMap<>();
    private final Map<ServiceId, HeldService> consul = new TreeMap<>();
    private final List<ConsulAgentSync.Attempt> underWay = new ArrayList<>();
    private final Map<ServiceId, HeldService> foreign = new HashMap<>();
    private List<HeldService> listing;
    private Instant now = Instant.EPOCH;
    private Random random;
    private ConsulAgentSync agent;

    static LongStream seeds() {
        return LongStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void consulEndsUpWithWhatIsWantedAndWithAllThatOthersPutThere(long seed) {
        random = new Random(seed);
        plantForeignEntries();
        registrar.replaced(List.of(view()));
        agent = registrar.agents().iterator().next();
        List<Runnable> events = List.of(
                this::place,
                this::change,
                this::change,
                this::damage,
                this::fetchJobs,
                this::beginWrites,
                this::beginWrites,
                () -> finishWrite(true),
                () -> finishWrite(true),
                () -> list(true),
                () -> list(true),
                () -> report(true),
                this::tick);
        for (int i = 0; i < 300; i++) {
            pick(events).run();
        }

        settle();

        var ours = new HashMap<>(consul);
        assertThat(consul).containsAllEntriesOf(foreign);
        ours.keySet().removeAll(foreign.keySet());
        assertThat(ours.values().stream().map(ConvergenceTest::describe))
                .containsExactlyInAnyOrderElementsOf(allocations.values().stream()
                        .flatMap(each -> wanted(each).stream())
                        .map(ConvergenceTest::describe)
                        .toList());
        for (Allocation each : allocations.values()) {
            assertThat(each.registrations().services())
                    .containsExactlyInAnyOrderElementsOf(
                            wanted(each).stream().map(it -> it.id().value()).toList());
            assertThat(each.registrations().refusals()).isEmpty();
            assertThat(each.isRegistrationConfirmed() || wanted(each).isEmpty()).isTrue();
        }
        assertThat(secondDiff()).isEmpty();
        tick();
        assertThat(registrar.reports(now)).isEmpty();
    }

    /** What a process that starts afresh would write. */
    private Optional<ConsulAgentSync.Attempt> secondDiff() {
        var fresh = new Registrar(new ServedNodes(Set.of(NODE.id()), _ -> false), "");
        fresh.replaced(List.of(view()));
        JOBS.forEach(job -> fresh.jobFetched(Fixtures.hash(job), job));
        ConsulAgentSync other = fresh.agents().iterator().next();
        other.listingBegan();
        other.listed(List.copyOf(consul.values()));
        return other.nextWrite(now);
    }

    private void plantForeignEntries() {
        String url = AGENT.url().toString();
        for (OwnerMarks marks : List.of(
                new OwnerMarks("another cluster", Fixtures.TIMELINE, NODE.id(), url, ""),
                new OwnerMarks(Fixtures.CLUSTER, "before the restore", NODE.id(), url, ""),
                new OwnerMarks(Fixtures.CLUSTER, Fixtures.TIMELINE, new NodeId("served by another"), url, ""))) {
            Registration service = wanted(Fixtures.serving(AllocId.random(random), JOBS.get(1), NODE, 80))
                    .getFirst();
            foreign.put(
                    service.id(),
                    new ConsulWrite.Register(WantedService.of(service, marks), service.tags(), false).applyTo(null));
        }
        consul.putAll(foreign);
    }

    private void place() {
        if (allocations.size() < 8) {
            commit(Fixtures.serving(AllocId.random(random), pick(JOBS), NODE, 20_000 + random.nextInt(100)));
        }
    }

    private void change() {
        if (allocations.isEmpty()) {
            return;
        }
        Allocation before = pick(allocations.values());
        Allocation after = switch (random.nextInt(6)) {
            case 0 -> before.withDesiredStatus(DesiredStatus.STOP);
            case 1 -> before.withClientStatus(ClientStatus.FAILED);
            case 2 -> before.withGroupServing(!before.groupServing());
            case 3 -> before.withDeploymentStatus(DeploymentStatus.unjudged(!before.isCanary()));
            default -> before.withSpecHash(Fixtures.hash(pick(JOBS)));
        };
        commit(after.withRegistrationIndex(before.registrationIndex() + 1));
    }

    private void damage() {
        HeldService victim = pick(consul.values());
        if (!foreign.containsKey(victim.id())) {
            consul.compute(victim.id(), (_, _) -> switch (random.nextInt(4)) {
                case 0 -> null;
                case 1 -> victim.withAddress(new HeldService.Address("10.9.9.9", 1));
                case 2 -> victim.withTags(List.of("theirs"));
                default -> victim.withChecks(Map.of());
            });
            agent.suspectDrift();
        }
    }

    private void fetchJobs() {
        Set<SpecHash> missing = registrar.missingJobs();
        JOBS.stream()
                .filter(job -> missing.contains(Fixtures.hash(job)))
                .forEach(job -> registrar.jobFetched(Fixtures.hash(job), job));
    }

    private void beginWrites() {
        for (var next = agent.nextWrite(now); next.isPresent(); next = agent.nextWrite(now)) {
            assertThat(foreign).doesNotContainKey(next.get().write().service());
            underWay.add(next.get());
        }
    }

    private void finishWrite(boolean faulty) {
        if (underWay.isEmpty()) {
            return;
        }
        ConsulAgentSync.Attempt attempt = underWay.remove(random.nextInt(underWay.size()));
        int luck = faulty ? random.nextInt(12) : 11;
        if (luck >= 2) {
            consul.compute(
                    attempt.write().service(), (_, before) -> attempt.write().applyTo(before));
            agent.suspectDrift();
        }
        switch (luck) {
            case 0 -> agent.refused(attempt, "no", now);
            case 1, 2 -> agent.unanswered(attempt, "timed out", now);
            default -> agent.accepted(attempt);
        }
    }

    private void list(boolean faulty) {
        if (listing == null && agent.isListingDue()) {
            agent.listingBegan();
            listing = List.copyOf(consul.values());
        } else if (listing != null) {
            if (faulty && random.nextInt(8) == 0) {
                agent.listingFailed("away");
            } else {
                agent.listed(listing);
            }
            listing = null;
        }
    }

    private void report(boolean lossy) {
        for (var report : registrar.reports(now)) {
            if (!lossy || random.nextBoolean()) {
                new TreeMap<>(report.allocations()).forEach((id, held) -> {
                    Registrations known = allocations.get(id).registrations();
                    if (held.revision() > known.revision() && held.basis() >= known.basis()) {
                        commit(allocations.get(id).withRegistrations(held));
                    }
                });
            }
        }
    }

    private void tick() {
        now = now.plusSeconds(30);
        registrar.tick();
    }

    private void settle() {
        for (int round = 0; round < 40; round++) {
            tick();
            fetchJobs();
            list(false);
            beginWrites();
            while (!underWay.isEmpty()) {
                finishWrite(false);
            }
            report(false);
        }
    }

    private void commit(Allocation allocation) {
        allocations.put(allocation.id(), allocation);
        allocations.values().removeIf(Allocation::isSettled);
        registrar.changed(view(), List.of(allocation));
    }

    private NodeView view() {
        return Fixtures.view(NODE, allocations.values());
    }

    private <T> T pick(Collection<T> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }

    private static List<Registration> wanted(Allocation allocation) {
        Job job = JOBS.stream()
                .filter(each -> Fixtures.hash(each).equals(allocation.specHash()))
                .findAny()
                .orElseThrow();
        return new Workload(job, allocation, NODE).registrations().services();
    }

    private static List<?> describe(Registration it) {
        var checks = it.checks().stream().map(ResolvedCheck::id).collect(Collectors.toSet());
        return List.of(it.id(), it.name(), it.endpoint().authority(), it.tags(), checks);
    }

    private static List<?> describe(HeldService it) {
        return List.of(
                it.id(),
                it.name(),
                it.address().host() + ":" + it.address().port(),
                it.tags(),
                it.checks().keySet());
    }
}
