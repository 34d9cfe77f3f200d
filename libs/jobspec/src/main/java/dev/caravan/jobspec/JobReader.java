package dev.caravan.jobspec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.jobspec.defaults.ServerDefaults;
import dev.caravan.jobspec.draft.Binder;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFinding;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.JobSizeLimit;
import dev.caravan.jobspec.draft.JsonInput;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.rules.RefusedFeatures;
import dev.caravan.jobspec.rules.UnsupportedFeatures;
import dev.caravan.jobspec.rules.WholeJobRules;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.Job;
import java.util.ArrayList;
import java.util.Optional;

/** The job reader turns API JSON into a valid job: it checks types, applies the defaults and the rules. */
public final class JobReader {
    private JobReader() {}

    /**
     * Reads the object that a request holds under {@code Job}.
     *
     * @throws InvalidJob naming each field at fault
     */
    public static ReadJob fromApiJson(JsonNode job, JobContext context) {
        var draft = new BlockDraft(Shape.of(Job.class));
        var findings = new JobFindings(draft);
        JsonInput.read(job, draft, findings, _ -> null);
        Job valid = read(draft, findings, context).orElseThrow(() -> refusal(findings));
        return new ReadJob(
                valid,
                draft.flag("Stop"),
                findings.warnings().stream().map(JobFinding::inJsonTerms).toList());
    }

    /** Empty if there are problems, which the findings then hold. */
    static Optional<Job> read(BlockDraft draft, JobFindings findings, JobContext context) {
        locate(draft, findings, context);
        Optional<Job> valid = check(draft, findings);
        valid.ifPresent(job -> {
            RefusedFeatures.refuse(job, findings);
            UnsupportedFeatures.warn(job, draft, findings);
        });
        return valid.filter(_ -> findings.problems().isEmpty());
    }

    static Optional<Job> check(BlockDraft draft, JobFindings findings) {
        if (findings.isFaulty(draft, "") || findings.isFull()) {
            return Optional.empty();
        }
        ServerDefaults.apply(draft, findings);
        if (JobSizeLimit.isTooLarge(draft)) {
            findings.problem(draft, "", JobSizeLimit.TOO_LARGE);
            return Optional.empty();
        }
        Job job = Binder.bind(draft, findings);
        WholeJobRules.check(job, findings);
        return findings.problems().isEmpty() ? Optional.of(job) : Optional.empty();
    }

    private static InvalidJob refusal(JobFindings findings) {
        var problems = new ArrayList<>(
                findings.problems().stream().map(JobFinding::inJsonTerms).toList());
        if (findings.isFull()) {
            problems.add("stopped after " + JobFindings.MOST + " problems");
        }
        return new InvalidJob(problems);
    }

    private static void locate(BlockDraft job, JobFindings findings, JobContext context) {
        String region = job.text("Region");
        if (!region.isEmpty() && !region.equals("global") && !region.equals(context.region())) {
            findings.problem(
                    job,
                    "Region",
                    "the job is for region %s, but this cluster is region %s"
                            .formatted(Phrases.quote(region), Phrases.quote(context.region())));
        }
        job.set("Region", context.region());
        String namespace = context.requestedNamespace();
        if (namespace != null && !namespace.isEmpty()) {
            job.set("Namespace", namespace);
        }
    }
}
