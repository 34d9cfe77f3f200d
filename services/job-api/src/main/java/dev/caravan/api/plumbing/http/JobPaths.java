package dev.caravan.api.plumbing.http;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A child job's id holds a slash, and Nomad takes it unescaped: it finds the id by what follows it. */
public final class JobPaths {
    private static final Pattern OF_JOB = Pattern.compile(
            "/v1/job/(.+?)(/(?:actions?|allocations|deployments?|dispatch|evaluate"
                    + "|evaluations|history|periodic/force|plan|revert|scale|services|stable|submission|summary|versions|why))?");

    private JobPaths() {}

    /** The path with the id as one segment, if it was not. */
    public static Optional<String> escaped(String rawPath) {
        Matcher path = OF_JOB.matcher(rawPath);
        return path.matches() && path.group(1).contains("/")
                ? Optional.of(
                        "/v1/job/" + path.group(1).replace("/", "%2F") + Objects.requireNonNullElse(path.group(2), ""))
                : Optional.empty();
    }
}
