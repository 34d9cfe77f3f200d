package dev.caravan.jobspec;

import dev.caravan.hcl.HclInputs;
import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.SourceText;
import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFinding;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.file.ApiJsonFile;
import dev.caravan.jobspec.file.FindingFormatter;
import dev.caravan.jobspec.file.HclInput;
import dev.caravan.jobspec.schema.Shape;
import dev.caravan.model.job.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** This class reads job files: HCL2, its JSON form, HCL1's habits and API JSON, told apart by their content. */
public final class JobFiles {
    private static final String VARIABLE_PREFIX = "NOMAD_VAR_";

    private JobFiles() {}

    /**
     * Evaluates a file and checks its names and types. {@link ParsedJob#read} checks the rest.
     *
     * @throws InvalidJob with each mistake shown in its line
     */
    public static ParsedJob parse(JobSource file) {
        SourceText source = SourceText.of(file.name(), file.text());
        try {
            Optional<ApiJsonFile> api = ApiJsonFile.recognise(source);
            return api.isPresent() ? fromApiJson(api.get(), file) : fromHcl(source, inputs(file));
        } catch (HclException e) {
            throw refusal(e.diagnostics());
        }
    }

    private static ParsedJob fromApiJson(ApiJsonFile json, JobSource file) {
        if (!file.flags().isEmpty()
                || file.varFiles().stream().anyMatch(each -> !each.text().isBlank())) {
            throw new InvalidJob(
                    List.of(file.name() + ": error: variables were given, but a job in API JSON declares none"));
        }
        var job = new BlockDraft(Shape.of(Job.class));
        var findings = new JobFindings(job);
        json.read(job, findings);
        if (!findings.problems().isEmpty()) {
            JobReader.check(job, findings);
            throw refusal(FindingFormatter.IN_API_JSON.errors(findings));
        }
        return new ParsedJob(job, FindingFormatter.IN_API_JSON, FindingFormatter.IN_API_JSON.warnings(findings));
    }

    private static ParsedJob fromHcl(SourceText source, HclInputs inputs) {
        var problems = new Diagnostics();
        var decoder = new HclInput(problems);
        BlockDraft job = decoder.file(source, inputs);
        if (problems.hasErrors()) {
            var findings = new JobFindings(job);
            JobReader.check(job, findings);
            for (JobFinding finding : findings.problems()) {
                if (decoder.standsAlone(finding)) {
                    problems.add(FindingFormatter.IN_HCL.error(finding));
                }
            }
            throw refusal(problems.errors());
        }
        return new ParsedJob(
                job,
                FindingFormatter.IN_HCL,
                problems.warnings().stream().map(FindingFormatter::oneLine).toList());
    }

    private static HclInputs inputs(JobSource file) {
        var environment = new HashMap<String, String>();
        file.environment().forEach((name, value) -> {
            if (name.startsWith(VARIABLE_PREFIX)) {
                environment.put(name.substring(VARIABLE_PREFIX.length()), value);
            }
        });
        List<SourceText> varFiles = file.varFiles().stream()
                .map(each -> SourceText.of(each.name(), each.text()))
                .toList();
        // Whatever the file does not define is left for run time: any environment variable may be meant.
        return new HclInputs(file.flags(), varFiles, environment, file.folder(), _ -> true);
    }

    static InvalidJob refusal(List<Diagnostic> errors) {
        return new InvalidJob(errors.stream().map(Diagnostic::render).toList());
    }
}
