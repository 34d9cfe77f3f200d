package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.admission.Permit;
import dev.caravan.api.plumbing.filter.Filter;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.Parameters;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.namespace.Namespace;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import jakarta.ws.rs.core.Context;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A query gives a resource the parameters that Nomad's operations share, and the request's permit. */
public record Query(@Context HttpServerRequest request) {
    private static final Pattern GZIP = Pattern.compile("\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))");

    public String text(String name) {
        return Objects.requireNonNullElse(request.getParam(name), "");
    }

    public boolean flag(String name, boolean unset) {
        String value = request.getParam(name);
        return value == null ? unset : Parameters.flag(name, value);
    }

    public OptionalLong number(String name) {
        return Parameters.number(name, text(name));
    }

    public String header(String name) {
        return Objects.requireNonNullElse(request.getHeader(name), "");
    }

    /** Gives the namespace that the request names, or empty text. */
    public String namedNamespace() {
        String named = text("namespace");
        return named.isEmpty() ? header("X-Nomad-Namespace") : named;
    }

    public String namespace() {
        return namedNamespace().isEmpty() ? Namespace.DEFAULT : namedNamespace();
    }

    public Caller caller() {
        return permit().caller();
    }

    /** Says whose limits the request counts against: its token's, its task's, or else its address's. */
    public String callerKey() {
        Permit permit = ((HttpServerRequestInternal) request).context().getLocal(Permit.class);
        if (permit == null || !permit.caller().isKnown()) {
            return address();
        }
        Caller caller = permit.caller();
        // A task's name is the same in all its allocations, so a higher count gets a job no more room.
        return caller.type() == Caller.Type.WORKLOAD ? caller.name() : caller.id();
    }

    public String address() {
        return request.remoteAddress().hostAddress();
    }

    String path() {
        return Objects.requireNonNullElse(request.path(), "");
    }

    boolean acceptsGzip() {
        return GZIP.matcher(header("Accept-Encoding")).find();
    }

    /** Throws unless the caller may do with this job what the route does. */
    public void admit(Job job) {
        permit().admit(job);
    }

    /** Tells the audit trail what was acted on, where the path does not say. */
    public void setAuditTarget(String namespace, String name) {
        permit().setAuditTarget(namespace, name);
    }

    public Permit permit() {
        Permit permit = ((HttpServerRequestInternal) request).context().getLocal(Permit.class);
        return Objects.requireNonNull(permit, "the request was not admitted");
    }

    /** Each request has a context of its own, which unlike the current one is the same on any thread. */
    public void attach(Permit permit) {
        ((HttpServerRequestInternal) request).context().putLocal(Permit.class, permit);
    }

    /** Lists can ask for {@code *}, which is all that the caller may see. */
    public Predicate<String> namespaces() {
        String wanted = namespace();
        Permit permit = permit();
        return wanted.equals("*") ? permit::showsNamespace : it -> wanted.equals(it) && permit.showsNamespace(it);
    }

    public JobKey job(String id) {
        return new JobKey(namespace(), id);
    }

    public String prefix() {
        return text("prefix");
    }

    public Page.Request page() {
        int size = (int) Math.min(number("per_page").orElse(0), Integer.MAX_VALUE);
        Predicate<Object> visible = permit()::shows;
        return new Page.Request(
                size, text("next_token"), flag("reverse", false), visible.and(Filter.parse(text("filter"))));
    }

    /** The index that a blocking query wants to see passed, or 0. */
    public long index() {
        return number("index").orElse(0);
    }
}
