package dev.caravan.api.features.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.jobspec.ParsedJob;
import dev.caravan.ledger.state.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** This class reads the job files in requests. None is given a folder, so none can read the server's own files. */
public final class JobFile {
    /** Nomad gives the file this name in errors too. */
    private static final String NAME = "input.hcl";

    private JobFile() {}

    /** Answers {@code /v1/jobs/parse}. */
    public static byte[] parse(Body request) {
        String text = request.text("JobHCL");
        if (text.isBlank()) {
            throw Refusal.invalid("JobHCL: must hold the text of a job file");
        }
        String variables = request.text("Variables");
        JobSource file = JobSource.of(NAME, text)
                .withVarFiles(variables.isBlank() ? List.of() : List.of(new JobSource.VarFile("Variables", variables)));
        return JobFiles.parse(file).json(request.flag("Canonicalize"));
    }

    /** Reads a body that is a job file. Each of {@code vars} is {@code name=value}. */
    public static Submission submission(byte[] body, List<String> vars, JobContext context) {
        var flags = new TreeMap<String, String>();
        for (String assignment : vars) {
            int equals = assignment.indexOf('=');
            if (equals <= 0) {
                throw Refusal.invalid("var: must be of the form name=value");
            }
            flags.put(assignment.substring(0, equals), assignment.substring(equals + 1));
        }
        String text = JobSource.decode(NAME, body);
        ParsedJob parsed = JobFiles.parse(JobSource.of(NAME, text).withFlags(flags));
        return Submission.of(parsed.read(context), Optional.of(new Source(text, parsed.format(), flags, "")));
    }

    /** Whether a body cannot be a request in JSON, going by its first character. An empty body can. */
    public static boolean isNotJson(byte[] body) {
        boolean marked = body.length >= 3 && body[0] == (byte) 0xEF && body[1] == (byte) 0xBB && body[2] == (byte) 0xBF;
        for (int i = marked ? 3 : 0; i < body.length; i++) {
            if (!Character.isWhitespace(body[i])) {
                return body[i] != '{' && body[i] != '[';
            }
        }
        return false;
    }

    /** Whether a body in JSON is a file after all: HCL's JSON form, or a job without the request around it. */
    public static boolean isFile(Body body) {
        if (!body.has("Job")) {
            return body.has("TaskGroups");
        }
        JsonNode job = body.json().get("job");
        return job != null && !new Body(job, "").has("TaskGroups");
    }
}
