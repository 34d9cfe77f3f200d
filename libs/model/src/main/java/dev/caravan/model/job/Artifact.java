package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.OneOf;
import java.util.Map;

/** An artifact is a download made before a task starts. */
public record Artifact(
        @Hcl("source") String getterSource,
        @Hcl("options") Map<String, String> getterOptions,
        @Hcl("headers") Map<String, String> getterHeaders,

        @Hcl("mode") @Default("any") @OneOf({"any", "file", "dir"})
        String getterMode,

        @Hcl("insecure") @Default("false") boolean getterInsecure,
        @Hcl("destination") String relativeDest,
        boolean chown) {}
