package dev.caravan.api.features.children;

import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.features.names.NameAdmission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.store.Write;
import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Parameterized;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A dispatch request asks to run a parameterized job. */
public record DispatchRequest(
        String payload, Map<String, String> meta, String idPrefix, OptionalLong priority, String token) {
    private static final int MAX_PAYLOAD = 16 * 1024;
    private static final int MAX_TOKEN = 256;

    public static DispatchRequest read(Body body, String token) {
        var request = new DispatchRequest(
                body.text("Payload"),
                body.textMap("Meta"),
                body.text("IdPrefixTemplate"),
                body.number("Priority"),
                token);
        if (!request.idPrefix().matches("[\\w.-]{0,64}")) {
            throw Refusal.invalid("IdPrefixTemplate: up to 64 letters, digits, dots, dashes and underscores");
        }
        if (request.priority().orElse(0) > 100) {
            throw Refusal.invalid("Priority: must be from 1 to 100");
        }
        if (token.length() > MAX_TOKEN) {
            throw Refusal.invalid("idempotency_token: longer than " + MAX_TOKEN + " characters");
        }
        return request;
    }

    public Write<JobRules.Result> of(
            JobOutline parent, Job spec, NameAdmission names, Instant now, RandomGenerator random) {
        Parameterized rules = spec.parameterizedJob();
        if (rules == null) {
            throw Refusal.invalid("job \"" + spec.id() + "\" is not a parameterized job");
        }
        List<String> problems = Stream.concat(payloadProblem(rules).stream(), metaProblems(rules))
                .toList();
        if (!problems.isEmpty()) {
            throw Refusal.invalid(String.join("\n", problems));
        }
        String id = "%s/dispatch-%s%d-%08x"
                .formatted(spec.id(), idPrefix.isEmpty() ? "" : idPrefix + "-", now.getEpochSecond(), random.nextInt());
        var merged = new TreeMap<>(spec.meta());
        merged.putAll(meta);
        // A reference to an omitted key must give nothing, and not stay as it is written.
        rules.metaOptional().forEach(key -> merged.putIfAbsent(key, ""));
        Submission child = ChildJobs.of(
                spec,
                id,
                it -> it.parameterizedJob(null)
                        .meta(merged)
                        .payload(payload)
                        .priority(priority.orElse(0) > 0 ? (int) priority.getAsLong() : spec.priority()));
        JobOutline outline = Outlines.derivedFrom(parent, child.outline()).withDispatchIdempotencyToken(token);
        var write = new Write<>(null, child.blobs(), draft -> ChildRules.dispatch(draft, parent, outline));
        return names.claimingForChild(write, outline, child.job(), spec);
    }

    private Optional<String> payloadProblem(Parameterized rules) {
        int size;
        try {
            size = Base64.getDecoder().decode(payload).length;
        } catch (IllegalArgumentException e) {
            return Optional.of("Payload: must be base64");
        }
        if (size > MAX_PAYLOAD) {
            return Optional.of("Payload: " + size + " bytes, and the limit is " + MAX_PAYLOAD);
        }
        if (rules.payload().equals(size == 0 ? "required" : "forbidden")) {
            return Optional.of("Payload: is " + rules.payload() + " by the parameterized job");
        }
        return Optional.empty();
    }

    private Stream<String> metaProblems(Parameterized rules) {
        return Stream.concat(
                rules.metaRequired().stream()
                        .filter(key -> !meta.containsKey(key))
                        .map(key -> "Meta: the required key \"" + key + "\" is missing"),
                meta.keySet().stream()
                        .filter(key -> !rules.metaRequired().contains(key)
                                && !rules.metaOptional().contains(key))
                        .map(key -> "Meta: the key \"" + key + "\" is in neither meta_required nor meta_optional"));
    }
}
