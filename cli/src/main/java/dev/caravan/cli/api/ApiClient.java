package dev.caravan.cli.api;

import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.HttpReply;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The API client calls {@code /v1} within one namespace. Paths are given without {@code /v1}. */
public record ApiClient(HttpEndpoint endpoint, String namespace) {
    public ApiClient in(String other) {
        return new ApiClient(endpoint, other);
    }

    public static String jobPath(String id) {
        return "/job/" + HttpEndpoint.escape(id);
    }

    public HttpReply get(String path) {
        return send("GET", path, null);
    }

    public HttpReply send(String method, String path, @Nullable Object body) {
        return endpoint.send(method, scoped(path), body);
    }

    public InputStream stream(String path) {
        return endpoint.stream(scoped(path));
    }

    public List<ApiAllocation> allocations(String jobId) {
        return get(jobPath(jobId) + "/allocations").list(ApiAllocation.class);
    }

    public List<ApiEvaluation> evaluations(String jobId) {
        return get(jobPath(jobId) + "/evaluations").list(ApiEvaluation.class);
    }

    private String scoped(String path) {
        return "/v1" + path + (path.contains("?") ? "&" : "?") + "namespace=" + HttpEndpoint.escape(namespace);
    }
}
