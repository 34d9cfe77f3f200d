package dev.caravan.api.features.scaling;

import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.store.Write;
import dev.caravan.jobspec.ReadJob;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.jobs.ScalingRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.ScalingHistory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** A scale request changes a group's count, or carries an autoscaler's message about it. */
public record ScaleRequest(
        String group, OptionalLong count, String message, boolean error, Map<String, Object> meta, long expectedIndex) {
    private static final int MAX_MESSAGE = 4096;

    public static ScaleRequest read(Body body) {
        var meta = new TreeMap<String, Object>();
        body.object("Meta").json().forEachEntry(meta::put);
        var request = new ScaleRequest(
                body.object("Target").text("Group"),
                body.number("Count"),
                body.text("Message"),
                body.flag("Error"),
                meta,
                body.number("JobModifyIndex").orElse(0));
        if (request.error() && request.count().isPresent()) {
            throw Refusal.invalid("Count: a request that reports an error cannot also scale");
        }
        if (request.message().length() + Json.bytes(meta).length > MAX_MESSAGE) {
            throw Refusal.invalid("Message and Meta: together longer than " + MAX_MESSAGE + " bytes");
        }
        return request;
    }

    /** The write is refused if the job is no longer {@code current}. */
    public Write<JobRules.Result> against(JobOutline current, Job spec) {
        TaskGroup target = spec.group(group)
                .orElseThrow(() -> Refusal.invalid("Target.Group: the job has no group \"" + group + "\""));
        Integer wanted = count.isPresent() ? withinBounds(target, count.getAsLong()) : null;
        var entry = new ScalingHistory.Entry(group, 0, wanted, target.count(), message, error, meta, null);
        long basedOn = expectedIndex > 0 ? expectedIndex : current.jobModifyIndex();
        if (wanted == null) {
            return Write.of(draft -> ScalingRules.scale(draft, current.key(), null, basedOn, entry));
        }
        Job scaled = spec.withTaskGroups(spec.taskGroups().stream()
                .map(each -> each.name().equals(group) ? each.withCount(wanted) : each)
                .toList());
        // The submitted file no longer describes the job, so it does not go with this version.
        Submission next = Submission.of(new ReadJob(scaled, current.stop(), List.of()), Optional.empty());
        return new Write<>(
                current.key(),
                next.blobs(),
                draft -> ScalingRules.scale(
                        draft, current.key(), Outlines.derivedFrom(current, next.outline()), basedOn, entry));
    }

    private static int withinBounds(TaskGroup group, long count) {
        Scaling bounds = group.scaling();
        if (bounds != null && count < bounds.min()) {
            throw Refusal.invalid("group count was less than scaling policy minimum: " + count + " < " + bounds.min());
        }
        if (bounds != null && count > bounds.max()) {
            throw Refusal.invalid(
                    "group count was greater than scaling policy maximum: " + count + " > " + bounds.max());
        }
        if (count > TaskGroup.MAX_COUNT) {
            throw Refusal.invalid("Count: must be at most " + TaskGroup.MAX_COUNT);
        }
        return (int) count;
    }
}
