package dev.caravan.api.features.metrics.edge;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.NodeStatus;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** This resource serves this replica's meters, and tells Prometheus where to find those of the nodes. */
@Path("/v1/metrics")
@SuppressWarnings("deprecation") // The registry that Quarkus provides.
public class MetricsResource {
    private record Reading(String name, double value, Map<String, String> labels) {}

    private record Count(String name, long count, double sum, Map<String, String> labels) {}

    private record Summary(String timestamp, List<Reading> gauges, List<Count> counters) {}

    private record Target(
            @JsonProperty("targets") List<String> targets,
            @JsonProperty("labels") Map<String, String> labels) {}

    private final PrometheusMeterRegistry meters;
    private final Store store;

    MetricsResource(PrometheusMeterRegistry meters, Store store) {
        this.meters = meters;
        this.store = store;
    }

    @GET
    @Requires(Permission.READ_AGENT)
    @Described(
            tag = "Operations",
            summary = "Read this replica's meters; with format=prometheus, as text",
            query = "format")
    @Returns(Summary.class)
    public Response metrics(@BeanParam Query query) {
        return switch (query.text("format")) {
            case "prometheus" ->
                Replies.ok(meters.scrape().getBytes(StandardCharsets.UTF_8), "text/plain; version=0.0.4; charset=utf-8")
                        .build();
            case "" -> Replies.json(summary()).build();
            default -> throw Refusal.invalid("format: must be \"prometheus\", or left out for JSON");
        };
    }

    /** For {@code http_sd_configs}. An agent answers only job-api, so each target is this address with a node's id. */
    @GET
    @Path("targets")
    @Requires(Permission.READ_AGENT)
    @Described(tag = "Operations", summary = "List the nodes, for Prometheus's http_sd_configs")
    @Returns(value = Target.class, shape = "[$]")
    public Response targets(@BeanParam Query query) {
        List<String> here = List.of(Objects.requireNonNullElse(
                query.request().getHeader("Host"),
                query.request().localAddress().toString()));
        return Replies.json(store.state()
                        .table(Kind.NODE)
                        .all()
                        .filter(node -> node.status() == NodeStatus.READY)
                        .map(node -> new Target(
                                here,
                                Map.of(
                                        "__metrics_path__", "/v1/client/metrics",
                                        "__param_node_id", node.id().value(),
                                        "instance", node.name(),
                                        "datacenter", node.datacenter())))
                        .toList())
                .build();
    }

    private Summary summary() {
        var summary = new Summary(Instant.now().toString(), new ArrayList<>(), new ArrayList<>());
        for (Meter meter : meters.getMeters()) {
            String name = meter.getId().getName();
            Map<String, String> labels =
                    meter.getId().getTags().stream().collect(Collectors.toMap(Tag::getKey, Tag::getValue));
            if (meter instanceof Gauge gauge && Double.isFinite(gauge.value())) {
                summary.gauges().add(new Reading(name, gauge.value(), labels));
            } else if (meter instanceof Counter counter) {
                summary.counters().add(new Count(name, (long) counter.count(), counter.count(), labels));
            }
        }
        return summary;
    }
}
