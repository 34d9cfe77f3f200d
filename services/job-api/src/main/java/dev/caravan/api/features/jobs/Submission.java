package dev.caravan.api.features.jobs;

import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.store.Blob;
import dev.caravan.api.store.Write;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobReader;
import dev.caravan.jobspec.ReadJob;
import dev.caravan.jobspec.Specs;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.FormatGate;
import dev.caravan.model.json.Json;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A submission is a valid job, made ready to commit. */
public record Submission(Job job, JobOutline outline, List<Blob> blobs, List<String> warnings) {
    /** A job's event must fit in one record of Kafka. */
    static final int MAX_OUTLINE_BYTES = 384 * 1024;

    /** Reads the members {@code Job} and {@code Submission} of a request. */
    public static Submission read(Body request, JobContext context) {
        if (!request.has("Job")) {
            throw Refusal.invalid("Job: must be specified, as in {\"Job\": {\"ID\": ...}}");
        }
        ReadJob read = JobReader.fromApiJson(request.object("Job").json(), context);
        return of(read, Source.of(request.object("Submission")));
    }

    public static Submission of(ReadJob read, Optional<Source> source) {
        var spec = new Blob(Specs.hash(read.job()), Json.bytes(read.job()));
        Optional<Blob> file = source.map(Source::blob);
        JobOutline outline = Outlines.of(read.job(), spec.hash())
                .withStop(read.stop())
                .withSourceHash(file.map(Blob::hash).orElse(null));
        // An outline is never several times the size of its specification, so most jobs need no measuring.
        if (spec.content().length > MAX_OUTLINE_BYTES / 4 && Json.bytes(outline).length > MAX_OUTLINE_BYTES) {
            throw Refusal.invalid("Job.TaskGroups: the groups, tasks, ports, constraints and checks come to more than "
                    + MAX_OUTLINE_BYTES / 1024 + " kB; split the job");
        }
        return new Submission(
                read.job(),
                outline,
                Stream.concat(Stream.of(spec), file.stream()).toList(),
                read.warnings());
    }

    /** Another job in this one's place, from the same file and with the same warnings. */
    public Submission changed(Job other) {
        Submission next = of(new ReadJob(other, outline.stop(), warnings), Optional.empty());
        Stream<Blob> file = blobs.stream().filter(blob -> blob.hash().equals(outline.sourceHash()));
        return new Submission(
                other,
                next.outline.withSourceHash(outline.sourceHash()),
                Stream.concat(next.blobs.stream(), file).toList(),
                warnings);
    }

    /** Where the route names a job, the body must hold that job. */
    public Submission named(String id) {
        if (!job.id().equals(id)) {
            throw Refusal.invalid("Job.ID: \"%s\" is not the job in the URL, \"%s\"".formatted(job.id(), id));
        }
        return this;
    }

    public Write<JobRules.Result> registration(OptionalLong expectedIndex) {
        return new Write<>(outline.key(), blobs, draft -> {
            FormatGate.require(draft.formatLevel(), "Job", job);
            return JobRules.register(draft, outline, expectedIndex, Trigger.JOB_REGISTER);
        });
    }

    /** Gives the warnings as one text, as Nomad's replies hold them. */
    public String warningText() {
        if (warnings.isEmpty()) {
            return "";
        }
        String count = warnings.size() == 1 ? "1 warning:" : warnings.size() + " warnings:";
        return warnings.stream().collect(Collectors.joining("\n* ", count + "\n\n* ", ""));
    }
}
