package dev.caravan.model.job.connect;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sidecar service is the service of a sidecar proxy. */
public record SidecarService(
        List<String> tags,
        String port,
        @Nullable SidecarProxy proxy,
        boolean disableDefaultTcpCheck,
        Map<String, String> meta) {
    public List<Upstream> upstreams() {
        return proxy == null ? List.of() : proxy.upstreams();
    }

    public List<ExposePath> exposedPaths() {
        return proxy == null || proxy.expose() == null
                ? List.of()
                : proxy.expose().paths();
    }

    public Map<String, Object> config() {
        return proxy == null ? Map.of() : proxy.config();
    }
}
