package dev.caravan.ledger.allocations;

import dev.caravan.events.internal.ForgottenReport;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** These rules keep what the nodes report of {@linkplain ForgottenAllocation forgotten allocations}, and stop those. */
public final class ForgottenRules {
    private static final int MOST_ON_A_NODE = 4096;
    private static final int MAX_BYTES = 32 << 10;
    private static final int HIGHEST_PORT_OR_CORE = 65_535;

    private ForgottenRules() {}

    /** Takes a node's list in place of its last one. */
    public static ForgottenReport.Answer accept(Draft draft, ForgottenReport report) {
        Node node = draft.state().node(report.node()).orElseThrow(() -> Refusal.notFound("node"));
        if (node.session() != report.session()
                || !report.timeline().equals(draft.state().timeline())) {
            throw new Refusal(Refusal.Reason.CONFLICT, "the report is of an earlier session or timeline");
        }
        if (report.allocations().size() > MOST_ON_A_NODE) {
            throw Refusal.invalid("a node can report at most " + MOST_ON_A_NODE + " forgotten allocations");
        }
        var unreported = new LinkedHashMap<AllocId, ForgottenAllocation>();
        ForgottenAllocations.onNode(draft.state(), node.id()).forEach(it -> unreported.put(it.id(), it));
        var stop = new ArrayList<AllocId>();
        for (ForgottenAllocation reported : report.allocations()) {
            requireSound(reported, node);
            unreported.remove(reported.id());
            // What the database knows after all has left the assignments because it has ended there.
            if (draft.state().allocation(reported.id()).isPresent()
                    || keep(draft, reported, node).stopping()) {
                stop.add(reported.id());
            }
        }
        unreported.values().forEach(ended -> draft.remove(Kind.FORGOTTEN, ended, Cause.ALLOCATION_UPDATED));
        return new ForgottenReport.Answer(stop);
    }

    /** Returns whether the job has any. */
    public static boolean stopJob(Draft draft, JobKey job) {
        List<ForgottenAllocation> all =
                draft.state().table(Kind.FORGOTTEN).ofJob(job).toList();
        all.forEach(it -> stop(draft, it));
        return !all.isEmpty();
    }

    /** The node's agent asks what to stop when its node's record changes. */
    public static void stop(Draft draft, ForgottenAllocation forgotten) {
        if (!forgotten.stopping()) {
            draft.put(
                    Kind.FORGOTTEN,
                    forgotten.withStopping(true).withModifyIndex(draft.index()),
                    Cause.ALLOCATION_DESIRED);
            draft.state()
                    .node(forgotten.nodeId())
                    .ifPresent(node -> draft.put(Kind.NODE, node.withModifyIndex(draft.index()), Cause.NODE_EVENT));
        }
    }

    public static void dropNode(Draft draft, NodeId node) {
        ForgottenAllocations.onNode(draft.state(), node)
                .forEach(it -> draft.remove(Kind.FORGOTTEN, it, Cause.ALLOCATION_UPDATED));
    }

    /** Of one that is known, only its stop can be news. */
    private static ForgottenAllocation keep(Draft draft, ForgottenAllocation reported, Node node) {
        ForgottenAllocation known =
                draft.state().table(Kind.FORGOTTEN).get(reported.key()).orElse(null);
        if (known != null && (known.stopping() || !reported.stopping())) {
            return known;
        }
        ForgottenAllocation kept = Objects.requireNonNullElseGet(known, () -> reported.withCreateIndex(draft.index()))
                .withStopping(reported.stopping() || wasJobStoppedSince(draft.state(), reported))
                .withModifyIndex(draft.index());
        draft.put(Kind.FORGOTTEN, kept, Cause.ALLOCATION_UPDATED);
        if (known == null) {
            // A plan that is under way may have given its port or its room away.
            NodeRules.write(draft, node, Cause.NODE_EVENT);
        }
        return kept;
    }

    /** A node may report late. A stop from before the placement is the backup's, and a later start had undone it. */
    private static boolean wasJobStoppedSince(State state, ForgottenAllocation forgotten) {
        JobKey key = forgotten.jobKey();
        return state.job(key)
                        .filter(job -> job.stop() && job.submitTime() > forgotten.createTime())
                        .isPresent()
                || state.table(Kind.EVALUATION)
                        .ofJob(key)
                        .anyMatch(it ->
                                it.triggeredBy() == Trigger.JOB_DEREGISTER && it.createTime() > forgotten.createTime());
    }

    /** The scheduler adds these numbers up, and must not fail on them or find more room than there is. */
    private static void requireSound(ForgottenAllocation reported, Node node) {
        AllocatedResources resources = reported.allocatedResources();
        boolean amounts = Stream.concat(
                        Stream.of(resources.shared().diskMb()),
                        resources.tasks().values().stream()
                                .flatMap(task -> Stream.of(
                                        task.cpu().shares(), task.memory().memoryMb())))
                .allMatch(amount -> amount >= 0 && amount <= Integer.MAX_VALUE);
        boolean numbers = Stream.concat(
                        resources.allPorts().map(AllocatedPort::value),
                        resources.tasks().values().stream().flatMap(task -> task.cpu().reservedCores().stream()))
                .allMatch(number -> number >= 0 && number <= HIGHEST_PORT_OR_CORE);
        if (!reported.nodeId().equals(node.id())
                || !reported.id().value().matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
                || !reported.namespace().matches("[\\w-]{1,128}")
                || !amounts
                || !numbers
                || Json.bytes(reported).length > MAX_BYTES) {
            throw Refusal.invalid(
                    "a forgotten allocation must be of the reporting node, with a UUID, a valid namespace,"
                            + " resources within bounds and at most " + MAX_BYTES + " bytes");
        }
    }
}
