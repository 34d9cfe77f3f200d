package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.filter.Filter;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.namespace.Namespace;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.core.Context;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** The query parameters that Nomad's routes share. */
public record Query(@Context HttpServerRequest request) {
    private static final Duration DEFAULT_WAIT = Duration.ofMinutes(5);
    private static final Duration MAX_WAIT = Duration.ofMinutes(10);

    public String text(String name) {
        return Objects.requireNonNullElse(request.getParam(name), "");
    }

    public boolean flag(String name, boolean unset) {
        String value = request.getParam(name);
        return switch (value == null ? Boolean.toString(unset) : value.toLowerCase(Locale.ROOT)) {
            case "", "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw Refusal.invalid(name + ": must be true or false");
        };
    }

    public OptionalLong number(String name) {
        String value = text(name);
        if (value.isEmpty()) {
            return OptionalLong.empty();
        }
        if (value.length() > 18 || !value.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw Refusal.invalid(name + ": must be a whole number, 0 or more");
        }
        return OptionalLong.of(Long.parseLong(value));
    }

    /** The one that the request names, if it does. */
    public String namedNamespace() {
        String named = text("namespace");
        return named.isEmpty() ? Objects.requireNonNullElse(request.getHeader("X-Nomad-Namespace"), "") : named;
    }

    public String namespace() {
        return namedNamespace().isEmpty() ? Namespace.DEFAULT : namedNamespace();
    }

    public Caller caller() {
        return pass().caller();
    }

    /** Throws unless the caller may do with this job what the route does. */
    public void admit(Job job) {
        pass().admit(job);
    }

    /** Tells the audit trail what was acted on, where the path does not say. */
    public void concerns(String namespace, String name) {
        pass().concerns(namespace, name);
    }

    public Pass pass() {
        return Pass.of(request);
    }

    /** Lists can ask for {@code *}, which is all that the caller may see. */
    public Predicate<String> namespaces() {
        String wanted = namespace();
        Pass pass = pass();
        return wanted.equals("*") ? pass::showsNamespace : it -> wanted.equals(it) && pass.showsNamespace(it);
    }

    public JobKey job(String id) {
        return new JobKey(namespace(), id);
    }

    public String prefix() {
        return text("prefix");
    }

    public Page.Request page() {
        int size = (int) Math.min(number("per_page").orElse(0), Integer.MAX_VALUE);
        Predicate<Object> visible = pass()::shows;
        return new Page.Request(
                size, text("next_token"), flag("reverse", false), visible.and(Filter.parse(text("filter"))));
    }

    /** The index that a blocking query wants to see passed, or 0. */
    public long index() {
        return number("index").orElse(0);
    }

    Duration patience() {
        Duration wanted = text("wait").isEmpty()
                ? Duration.ZERO
                : Durations.parse(text("wait"))
                        .orElseThrow(() -> Refusal.invalid("wait: must be a duration, such as 30s"));
        return !wanted.isPositive() ? DEFAULT_WAIT : wanted.compareTo(MAX_WAIT) > 0 ? MAX_WAIT : wanted;
    }
}
