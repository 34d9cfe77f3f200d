package dev.caravan.api;

import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.jobspec.JobContext;
import java.nio.charset.StandardCharsets;

/** Jobs for tests, read as a request's are. */
public final class Jobs {
    private Jobs() {}

    /** Every field that can hold a secret holds {@code secret}. */
    public static Submission holding(String id, String secret) {
        String request = """
                {"Submission": {"Source": "SECRET", "VariableFlags": {"v": "SECRET"}},
                 "Job": {"ID": "%s", "Meta": {"k": "SECRET"}, "TaskGroups": [{"Name": "app", "Meta": {"k": "SECRET"},
                   "Networks": [{"DynamicPorts": [{"Label": "http"}]}],
                   "Services": [{"Name": "web", "PortLabel": "http", "Tags": ["SECRET"], "Checks": [{"Type": "http",
                     "Path": "/?SECRET", "Header": {"Authorization": ["SECRET"]}, "Interval": 1000000000, "Timeout": 1000000000}]}],
                   "Tasks": [{"Name": "main", "Driver": "raw_exec", "Config": {"command": "SECRET"}, "Env": {"K": "SECRET"},
                     "Templates": [{"EmbeddedTmpl": "SECRET", "DestPath": "local/file"}]}]}]}}
                """.formatted(id).replace("SECRET", secret);
        return Submission.read(Body.parse(request.getBytes(StandardCharsets.UTF_8)), new JobContext("global", null));
    }
}
