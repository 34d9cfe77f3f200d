package dev.caravan.jobspec;

import dev.caravan.jobspec.defaults.ClientDefaults;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFinding;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.JobSizeLimit;
import dev.caravan.jobspec.draft.JsonOutput;
import dev.caravan.jobspec.file.FindingFormatter;
import dev.caravan.model.job.Job;
import java.util.List;
import java.util.stream.Stream;

/** A parsed job is a job file whose names and types are right. It may still break the rules. */
public final class ParsedJob {
    private final BlockDraft job;
    private final FindingFormatter places;
    private final List<String> warnings;

    ParsedJob(BlockDraft job, FindingFormatter places, List<String> warnings) {
        this.job = job;
        this.places = places;
        this.warnings = warnings;
    }

    /** The file's form, as a job's submission records it: "hcl2", also for HCL's JSON form, or "json". */
    public String format() {
        return places == FindingFormatter.IN_HCL ? "hcl2" : "json";
    }

    /** What was passed over in the file itself, which a server that is sent {@link #json} can no longer see. */
    public List<String> warnings() {
        return warnings;
    }

    /**
     * The job as API JSON in UTF-8, without a wrapper. {@code canonicalize} fills in the defaults.
     *
     * @throws InvalidJob if it would be too large
     */
    public byte[] json(boolean canonicalize) {
        BlockDraft shown = job.copy();
        if (canonicalize) {
            ClientDefaults.apply(shown);
        }
        if (JobSizeLimit.isTooLarge(shown)) {
            throw JobFiles.refusal(List.of(places.error(new JobFinding(shown, null, "", JobSizeLimit.TOO_LARGE))));
        }
        return JsonOutput.bytes(shown);
    }

    /** The region that the file names, or "global". Without a server to ask, it is the one to read the job for. */
    public String region() {
        return job.has("Region") ? job.text("Region") : "global";
    }

    /**
     * Applies the defaults and the rules. The result's warnings include the file's.
     *
     * @throws InvalidJob with each mistake shown in its line
     */
    public ReadJob read(JobContext context) {
        BlockDraft draft = job.copy();
        var findings = new JobFindings(draft);
        Job valid =
                JobReader.read(draft, findings, context).orElseThrow(() -> JobFiles.refusal(places.errors(findings)));
        return new ReadJob(
                valid,
                draft.flag("Stop"),
                Stream.concat(warnings.stream(), places.warnings(findings).stream())
                        .toList());
    }
}
