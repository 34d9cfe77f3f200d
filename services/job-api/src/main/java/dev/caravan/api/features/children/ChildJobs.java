package dev.caravan.api.features.children;

import dev.caravan.api.features.jobs.Submission;
import dev.caravan.jobspec.ReadJob;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** This class makes the jobs that a periodic or parameterized job gives rise to. */
public final class ChildJobs {
    private ChildJobs() {}

    public static Submission periodic(Job parent, Instant due) {
        return of(parent, parent.id() + "/periodic-" + due.getEpochSecond(), it -> it.periodic(null));
    }

    static Submission of(Job parent, String id, UnaryOperator<JobBuilder> change) {
        Job child = change.apply(JobBuilder.builder(parent).id(id).name(id).parentId(parent.id()))
                .build();
        return Submission.of(new ReadJob(child, false, List.of()), Optional.empty());
    }
}
