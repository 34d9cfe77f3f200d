package dev.caravan.api.features.jobs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.json.Json;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.util.List;

/** These views show jobs as Nomad's API does. */
public final class JobViews {
    @NamedSchema(
            value = Job.class,
            shape = "$ + {Version: integer, Stop: boolean, Stable: boolean, Dispatched: boolean, "
                    + "DispatchIdempotencyToken: string, Status: string, StatusDescription: string, "
                    + "SubmitTime: integer, CreateIndex: integer, ModifyIndex: integer, JobModifyIndex: integer}")
    public interface JobState {}

    /** A row of {@code /v1/jobs}. */
    public record Stub(
            String id,
            String parentId,
            String name,
            String namespace,
            List<String> datacenters,
            String nodePool,
            JobType type,
            int priority,
            boolean periodic,
            boolean parameterizedJob,
            boolean stop,
            JobStatus status,
            String statusDescription,
            JobSummary jobSummary,
            long createIndex,
            long modifyIndex,
            long jobModifyIndex,
            long submitTime) {}

    private JobViews() {}

    public static Stub stub(State state, JobOutline job) {
        return new Stub(
                job.id(),
                job.parentId(),
                job.name(),
                job.namespace(),
                job.datacenters(),
                job.nodePool(),
                job.type(),
                job.priority(),
                job.periodic() != null,
                job.parameterizedJob() != null,
                job.stop(),
                job.status(),
                "",
                JobSummary.of(state, job),
                job.createIndex(),
                job.modifyIndex(),
                job.jobModifyIndex(),
                job.submitTime());
    }

    /** The specification, with what the server knows of this version. */
    public static ObjectNode full(JobOutline job, Job spec) {
        return Json.tree(spec)
                .put("Version", job.version())
                .put("Stop", job.stop())
                .put("Stable", job.stable())
                .put("Dispatched", job.id().startsWith(job.parentId() + "/dispatch-"))
                .put("DispatchIdempotencyToken", job.dispatchIdempotencyToken())
                .putPOJO("Status", job.status())
                .put("StatusDescription", "")
                .put("SubmitTime", job.submitTime())
                .put("CreateIndex", job.createIndex())
                .put("ModifyIndex", job.modifyIndex())
                .put("JobModifyIndex", job.jobModifyIndex());
    }

    public static ObjectNode source(JobOutline job, Source source) {
        return Json.tree(source)
                .put("JobID", job.id())
                .put("Namespace", job.namespace())
                .put("Version", job.version())
                .put("JobModifyIndex", job.jobModifyIndex());
    }

    public static JobOutline existing(State state, JobKey key) {
        return state.job(key).orElseThrow(() -> Refusal.notFound("job"));
    }
}
