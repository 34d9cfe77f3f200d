package dev.caravan.runtime.tracing;

import dev.caravan.events.Topics;
import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.cluster.Payload;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.Step;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.json.Json;
import dev.caravan.model.json.Nanos;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trace subject is an evaluation or an allocation that a Kafka record is about.
 *
 * @param id the id of the evaluation or allocation
 * @param evaluation the evaluation that it belongs to, unless the Kafka record does not say
 * @param requestedAt for a new evaluation, when it was made: its trace begins there
 */
record TraceSubject(
        String id, @Nullable EvalId evaluation, @Nullable Instant requestedAt) {
    /** Returns no subjects for a Kafka record that cannot be read. Its real consumer reports that. */
    static List<TraceSubject> in(String topic, byte[] record) {
        try {
            return (switch (topic) {
                        case Topics.CLUSTER_EVENTS ->
                            Json.read(record, EventFrame.class).events().stream()
                                    .flatMap(it -> of(it.payload()));
                        case Topics.PLANS ->
                            Json.read(record, Plan.class).steps().stream().flatMap(TraceSubject::of);
                        case Topics.ASSIGNMENTS ->
                            Stream.ofNullable(Json.read(record, AssignmentUpdate.class)
                                            .allocations())
                                    .flatMap(List::stream)
                                    .map(TraceSubject::of);
                        case Topics.ALLOCATION_STATUS -> of(Json.read(record, StatusReport.class));
                        default -> Stream.<TraceSubject>empty();
                    })
                    .toList();
        } catch (RuntimeException unreadable) {
            return List.of();
        }
    }

    private static Stream<TraceSubject> of(Payload payload) {
        return switch (payload.value()) {
            case Evaluation it ->
                Stream.of(new TraceSubject(
                        it.id().value(),
                        it.id(),
                        it.status() == EvalStatus.PENDING ? Nanos.toInstant(it.createTime()) : null));
            case Allocation it -> Stream.of(of(it));
            default -> Stream.empty();
        };
    }

    private static Stream<TraceSubject> of(Step step) {
        return switch (step) {
            case Step.PutEvaluation(Evaluation it) ->
                Stream.of(new TraceSubject(it.id().value(), it.id(), null));
            case Step.Place(Allocation it) -> Stream.of(of(it));
            default -> Stream.empty();
        };
    }

    private static TraceSubject of(Allocation allocation) {
        return new TraceSubject(allocation.id().value(), allocation.evalId(), null);
    }

    private static Stream<TraceSubject> of(StatusReport report) {
        Stream<AllocId> allocations = switch (report) {
            case StatusReport.FromAgent it -> it.allocations().stream().map(AllocationStatus::id);
            case StatusReport.FromConsul it -> it.allocations().keySet().stream();
        };
        return allocations.map(id -> new TraceSubject(id.value(), null, null));
    }
}
