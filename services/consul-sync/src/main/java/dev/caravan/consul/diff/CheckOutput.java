package dev.caravan.consul.diff;

import dev.caravan.model.job.Check;
import dev.caravan.model.text.Texts;
import dev.caravan.workload.Probe;
import dev.caravan.workload.address.ServiceHost;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A check output is the part of what a Consul check printed that Caravan keeps.
 *
 * @param summary text that is fit to be public: no response body, no query string, nothing that a script printed
 * @param dialled the host and port that the probe names, or empty
 */
public record CheckOutput(String summary, String dialled) {
    public static final CheckOutput NONE = new CheckOutput("", "");

    private static final int MAX_SUMMARY = 300;
    private static final Pattern QUERY = Pattern.compile("\\?[^\\s\"]*?(?=\"|: |\\s|$)");
    private static final Pattern PATH = Pattern.compile("(https?://[^/\\s]+)/[^\\s\"]*?(?=\"|: |\\s|$)");
    /** The local port of a connection differs on each probe, and would make each look like news. */
    private static final Pattern LOCAL_END = Pattern.compile("\\S+:\\d+->");

    private static final Pattern DIALLED = Pattern.compile(
            "(?:HTTP [A-Z]+ https?://|[A-Z][a-z]+ \"?https?://|TCP connect |dial tcp )([^/\\s]+:\\d+)\\b");

    public static CheckOutput of(String type, String output) {
        if (output.isEmpty()) {
            return NONE;
        }
        if (type.equals("alias")) {
            // Its output may quote a check of the service, response body and all.
            return new CheckOutput("follows the service's checks", "");
        }
        if (!Set.of("http", "tcp", "grpc").contains(type)) {
            return new CheckOutput(
                    output.startsWith("TTL expired") ? "no result from the script in time" : "reported by the script",
                    "");
        }
        int body = output.indexOf(" Output: ");
        String line = (body < 0 ? output : output.substring(0, body))
                .lines()
                .findFirst()
                .orElse("");
        String bounded = Texts.cut(line, 4 * MAX_SUMMARY);
        String summary =
                LOCAL_END.matcher(QUERY.matcher(bounded).replaceAll("")).replaceAll("");
        Matcher dialled = DIALLED.matcher(summary);
        return new CheckOutput(Texts.cut(summary, MAX_SUMMARY), dialled.lookingAt() ? dialled.group(1) : "");
    }

    /** A variable in a check's path may be a secret, so such a path is left out. */
    public String summaryFor(Check declared) {
        return declared.path().contains("${") ? PATH.matcher(summary).replaceAll("$1") : summary;
    }

    /**
     * Returns whether the probe went elsewhere. A name may show as the address that it resolved to, so it proves
     * nothing.
     */
    boolean contradicts(Probe wanted) {
        String target = switch (wanted) {
            case Probe.Http http -> Objects.requireNonNullElse(http.url().getRawAuthority(), "");
            case Probe.Tcp(var endpoint) -> endpoint.host() instanceof ServiceHost.Ip ? endpoint.authority() : "";
            case Probe.Grpc _, Probe.Script _, Probe.Alias _, Probe.Withheld _ -> "";
        };
        return !dialled.isEmpty() && !target.isEmpty() && !dialled.equals(target);
    }
}
