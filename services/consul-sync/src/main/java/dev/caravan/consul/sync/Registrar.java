package dev.caravan.consul.sync;

import dev.caravan.consul.diff.HeldService;
import dev.caravan.consul.diff.OwnerMarks;
import dev.caravan.consul.report.ConsulStatus;
import dev.caravan.consul.report.PendingReports;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.events.internal.UnknownAllocations;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import java.net.URI;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The registrar holds all that consul-sync knows: the assignments, the jobs that they name, and a {@link
 * ConsulAgentSync} for each Consul agent. It does no I/O and is not thread-safe. No Consul agent is known before the
 * first complete view, so nothing can be removed before it.
 */
public final class Registrar implements AssignmentListener {
    /** @param agent null if the node has no Consul agent, or none that this process can serve */
    private record FollowedNode(NodeView view, @Nullable ConsulAgentSync agent) {}

    private static final int SWEPT_PER_TICK = 500;

    private final ServedNodes servedNodes;
    private final String credential;
    private final Map<NodeId, FollowedNode> nodes = new HashMap<>();
    private final Map<AllocId, AllocationIntent> intents = new HashMap<>();
    private final Map<URI, ConsulAgentSync> agents = new HashMap<>();
    private final Map<URI, String> agentNames = new HashMap<>();
    private final Map<SpecHash, Job> jobs = new HashMap<>();
    private final Map<SpecHash, Set<AllocId>> awaitingJob = new HashMap<>();
    private final Set<AllocId> changedAllocations = new LinkedHashSet<>();
    private final PendingReports pendingReports = new PendingReports();
    private final NameVerdicts names = new NameVerdicts();
    private final Set<AllocId> endedDuringDoubt = new HashSet<>();
    private String cluster = "";
    private String timeline = "";
    private int ticksSinceSweep;
    private int ticksOfDoubt;

    /** The {@code credential} goes into the {@link OwnerMarks}. */
    public Registrar(ServedNodes servedNodes, String credential) {
        this.servedNodes = servedNodes;
        this.credential = credential;
    }

    /**
     * Leaves the entries of allocations that this process has never seen alone, for so many ticks from its first view.
     * The database may have been restored while all was stopped, and job-api may learn that only from their node.
     */
    public void doubtStraysFor(int ticks) {
        ticksOfDoubt = ticks;
    }

    @Override
    public void replaced(List<NodeView> views) {
        var gone = new HashSet<>(nodes.keySet());
        for (NodeView view : views) {
            gone.remove(view.node().id());
            follow(view);
        }
        for (NodeId node : gone) {
            FollowedNode before = Objects.requireNonNull(nodes.remove(node));
            before.view().allocations().keySet().forEach(id -> forget(id, before));
        }
        agents.values().forEach(ConsulAgentSync::reconsiderStrays);
    }

    @Override
    public void changed(NodeView view, List<Allocation> changed) {
        FollowedNode before = nodes.get(view.node().id());
        if (before == null || !before.view().node().equals(view.node())) {
            follow(view);
            return;
        }
        var after = new FollowedNode(view, before.agent());
        nodes.put(view.node().id(), after);
        for (Allocation each : changed) {
            Allocation current = view.allocations().get(each.id());
            if (current == null) {
                forget(each.id(), after);
            } else {
                Optional<AllocationIntent> carried =
                        Optional.ofNullable(intents.get(each.id())).flatMap(it -> it.carriedTo(current));
                want(carried.orElseGet(() -> resolve(current, view)), after);
            }
        }
    }

    /** This process holds the token of a revoked node, and may have missed the record that ended its allocations. */
    @Override
    public void revoked() {
        replaced(nodes.values().stream()
                .map(it -> new NodeView(cluster, timeline, it.view().node().withRevoked(true), Map.of()))
                .toList());
    }

    public Set<SpecHash> missingJobs() {
        return Set.copyOf(awaitingJob.keySet());
    }

    public void jobFetched(SpecHash hash, Job job) {
        jobs.put(hash, AllocationIntent.needed(job));
        resolveAgain(Objects.requireNonNullElse(awaitingJob.remove(hash), Set.of()));
    }

    /** Says whether job-api is to be asked before a name is registered. */
    public void guardNames(boolean guarded) {
        if (names.setGuarded(guarded)) {
            resolveAgain(List.copyOf(intents.keySet()));
        }
    }

    /** The caller is to answer with {@link #namesAnswered}, and with no verdicts if the request failed. */
    public Optional<NameRequest> nextNameRequest() {
        return names.nextRequest();
    }

    public void namesAnswered(List<NameRequest.Verdict> verdicts) {
        resolveAgain(names.answered(verdicts));
    }

    public Collection<ConsulAgentSync> agents() {
        return Collections.unmodifiableCollection(agents.values());
    }

    /** Records the name that a Consul agent gave for itself. */
    public void identified(ConsulAgentSync agent, String name) {
        if (!name.equals(agentNames.put(agent.url(), name))) {
            nodesUsing(agent).filter(node -> node.agent() == null).toList().forEach(node -> follow(node.view()));
        }
    }

    /** Returns the Consul agent's name in the catalog: its own word for it, else a node's. */
    public Optional<String> nameOf(ConsulAgentSync agent) {
        return Optional.ofNullable(agentNames.get(agent.url()))
                .or(() -> nodesUsing(agent)
                        .filter(node -> node.agent() != null)
                        .map(node -> Objects.requireNonNull(node.view().node().consul())
                                .nodeName())
                        .filter(name -> !name.isEmpty())
                        .findAny());
    }

    /**
     * Returns whether an entry of the catalog is of an allocation of ours that has ended, and its Consul agent has let
     * go of it.
     */
    public boolean isStranded(HeldService entry, ConsulAgentSync agent) {
        AllocId id = entry.id().allocation().orElseThrow();
        AllocationIntent intent = intents.get(id);
        boolean ended = intent == null
                ? OwnerMarks.in(entry.meta())
                        .filter(marks -> isOurs(id, marks, agent.url()))
                        .isPresent()
                : !intent.allocation().isLive();
        return ended && !agent.holdsAnyOf(id);
    }

    /**
     * Returns whether an entry, found in the catalog under a Consul agent that is gone, is ours and has no future
     * there.
     */
    public boolean isAbandoned(HeldService entry, String goneAgent) {
        Optional<OwnerMarks> marks = OwnerMarks.in(entry.meta());
        if (marks.isEmpty()
                || !marks.get().cluster().equals(cluster)
                || !servedNodes.follows(marks.get().node())) {
            return false;
        }
        AllocationIntent intent = entry.id().allocation().map(intents::get).orElse(null);
        if (intent == null) {
            return entry.id()
                    .allocation()
                    .filter(id -> hasEndedOnThisTimeline(id, marks.get()))
                    .isPresent();
        }
        ConsulAgent current = nodeOf(intent).view().node().consul();
        boolean moved = current != null
                && !current.nodeName().isEmpty()
                && !current.nodeName().equals(goneAgent);
        return moved
                || (intent.known()
                        && intent.entries().stream().noneMatch(each -> each.id().equals(entry.id())));
    }

    public Heartbeat.ConsulSync heartbeat() {
        return new Heartbeat.ConsulSync(nodes.values().stream()
                .filter(node -> node.agent() != null && node.agent().isReachable())
                .map(node -> node.view().node().id())
                .collect(Collectors.toUnmodifiableSet()));
    }

    /** Returns the reports that are due now. */
    public List<StatusReport.FromConsul> reports(Instant now) {
        for (AllocId id : changedAllocations) {
            AllocationIntent intent = intents.get(id);
            if (intent != null && intent.isAwaited()) {
                status(intent).ifPresent(status -> pendingReports.offer(intent.allocation(), status, now));
            }
        }
        changedAllocations.clear();
        return pendingReports.drain();
    }

    /** Call this about once a second: it repeats what went unanswered, and lets go of what is no longer used. */
    public void tick() {
        pendingReports.repeat();
        names.tick();
        if (ticksOfDoubt > 0 && !timeline.isEmpty() && --ticksOfDoubt == 0) {
            endedDuringDoubt.clear();
            agents.values().forEach(ConsulAgentSync::reconsiderStrays);
        }
        agents.values().forEach(ConsulAgentSync::retryRefused);
        // Going through 100,000 allocations takes a tenth of a second, so that is done less often the more there are.
        if (++ticksSinceSweep > intents.size() / SWEPT_PER_TICK) {
            ticksSinceSweep = 0;
            Set<SpecHash> inUse = intents.values().stream()
                    .map(each -> each.allocation().specHash())
                    .collect(Collectors.toSet());
            jobs.keySet().retainAll(inUse);
            awaitingJob.keySet().retainAll(inUse);
        }
        Set<URI> used = nodes.values().stream()
                .flatMap(node -> Stream.ofNullable(node.view().node().consul()))
                .map(ConsulAgent::url)
                .collect(Collectors.toSet());
        agents.values().removeIf(agent -> !used.contains(agent.url()) && agent.isFinished());
        agentNames.keySet().retainAll(agents.keySet());
    }

    private Optional<ConsulStatus> status(AllocationIntent intent) {
        FollowedNode followed = nodeOf(intent);
        Node node = followed.view().node();
        ConsulAgentSync agent = followed.agent();
        Allocation allocation = intent.allocation();
        // Nobody may ever reach a dead node's Consul agent again. If it does return, the marks on its entries suffice.
        boolean writtenOff =
                node.status() == NodeStatus.DOWN && allocation.clientStatus().isTerminal();
        if (writtenOff && (agent == null || agent.isLost())) {
            return Optional.of(ConsulStatus.deregistered(allocation));
        }
        if (agent != null) {
            return agent.status(intent);
        }
        if (node.consul() != null) {
            return Optional.empty();
        }
        return Optional.of(
                intent.entries().isEmpty() && intent.unresolved().isEmpty()
                        ? ConsulStatus.deregistered(allocation)
                        : intent.blockedBy(
                                "node " + node.name() + " has no Consul agent: set caravan.node.consul.url"));
    }

    /** Takes a whole view of a node, whose Consul agent may be another now. */
    private void follow(NodeView view) {
        cluster = view.cluster();
        timeline = view.timeline();
        FollowedNode before = nodes.get(view.node().id());
        var after = new FollowedNode(view, agentFor(view.node(), before == null ? null : before.agent()));
        nodes.put(view.node().id(), after);
        if (before != null) {
            boolean moved = !Objects.equals(before.agent(), after.agent());
            before.view().allocations().keySet().stream()
                    .filter(id -> moved || !view.allocations().containsKey(id))
                    .forEach(id -> forget(id, before));
        }
        view.allocations().values().forEach(allocation -> want(resolve(allocation, view), after));
        if (after.agent() != null) {
            after.agent().reconsiderStrays();
        }
    }

    private @Nullable ConsulAgentSync agentFor(Node node, @Nullable ConsulAgentSync current) {
        ConsulAgent consul = node.consul();
        if (consul == null) {
            return null;
        }
        ConsulAgentSync agent = agents.computeIfAbsent(
                consul.url(),
                url -> new ConsulAgentSync(url, (id, marks) -> isOurs(id, marks, url), changedAllocations::add));
        return agent.equals(current) || servedNodes.serves(node, consul, agentNames.getOrDefault(consul.url(), ""))
                ? agent
                : null;
    }

    /**
     * Two URLs may lead to one Consul agent, so each leaves alone what was registered through the other for another
     * node.
     */
    private boolean isOurs(AllocId id, OwnerMarks marks, URI url) {
        FollowedNode node = nodes.get(marks.node());
        // Of an earlier timeline's allocation, only its node can say that it has ended.
        boolean ended = hasEndedOnThisTimeline(id, marks)
                || (marks.cluster().equals(cluster)
                        && node != null
                        && (node.view().node().revoked()
                                || (!marks.isOf(cluster, timeline)
                                        && UnknownAllocations.rulesOut(
                                                node.view().node(), timeline, id))));
        if (!ended || !servedNodes.follows(marks.node())) {
            return false;
        }
        ConsulAgent current = node == null ? null : node.view().node().consul();
        if (node != null && current != null && current.url().equals(url)) {
            return node.agent() != null;
        }
        return marks.agent().equals(url.toString());
    }

    private void resolveAgain(Collection<AllocId> allocations) {
        for (AllocId id : allocations) {
            AllocationIntent waiting = intents.get(id);
            if (waiting != null) {
                FollowedNode node = nodeOf(waiting);
                want(resolve(waiting.allocation(), node.view()), node);
            }
        }
    }

    private boolean hasEndedOnThisTimeline(AllocId id, OwnerMarks marks) {
        return marks.isOf(cluster, timeline) && (ticksOfDoubt == 0 || endedDuringDoubt.contains(id));
    }

    private AllocationIntent resolve(Allocation allocation, NodeView view) {
        Job job = jobs.get(allocation.specHash());
        if (job == null) {
            awaitingJob
                    .computeIfAbsent(allocation.specHash(), _ -> new HashSet<>())
                    .add(allocation.id());
        }
        return AllocationIntent.of(allocation, view, job, credential).checkedBy(names);
    }

    private void want(AllocationIntent intent, FollowedNode node) {
        intents.put(intent.allocation().id(), intent);
        changedAllocations.add(intent.allocation().id());
        if (node.agent() != null) {
            node.agent().want(intent);
        }
    }

    private void forget(AllocId allocation, FollowedNode node) {
        if (ticksOfDoubt > 0) {
            endedDuringDoubt.add(allocation);
        }
        intents.remove(allocation);
        pendingReports.forget(allocation);
        names.forget(allocation);
        if (node.agent() != null) {
            node.agent().forget(allocation);
        }
    }

    private FollowedNode nodeOf(AllocationIntent intent) {
        return Objects.requireNonNull(nodes.get(intent.allocation().nodeId()));
    }

    private Stream<FollowedNode> nodesUsing(ConsulAgentSync agent) {
        return nodes.values().stream().filter(node -> {
            ConsulAgent consul = node.view().node().consul();
            return consul != null && consul.url().equals(agent.url());
        });
    }
}
