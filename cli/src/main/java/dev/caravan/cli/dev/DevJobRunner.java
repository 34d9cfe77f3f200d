package dev.caravan.cli.dev;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiAllocation;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.http.ClientTls;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.jobfile.CheckedJobFile;
import dev.caravan.cli.run.RolloutFollower;
import dev.caravan.cli.run.RolloutOutcome;
import dev.caravan.cli.terminal.Style;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.terminal.TextTable;
import dev.caravan.model.net.IpAddress;
import dev.caravan.workload.ServiceId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class runs the job given to {@code caravan dev}, then says where it answers and what Consul holds. */
final class DevJobRunner {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    record Entry(Service service, List<Check> checks) {
        Stream<Check> ownChecks() {
            return checks.stream().filter(check -> !check.serviceId().isEmpty());
        }

        boolean isPassing() {
            return checks.stream().allMatch(check -> check.status().equals("passing"));
        }
    }

    record Service(String id, String service, String address, int port) {
        String endpoint() {
            return IpAddress.bracketed(address) + ":" + port;
        }
    }

    record Check(String name, String serviceId, String type, String status) {}

    private final CheckedJobFile job;
    private final ApiClient api;
    private final HttpEndpoint consul;
    private final Terminal terminal;

    DevJobRunner(CheckedJobFile job, LocalCluster cluster, Terminal terminal) {
        this.job = job;
        this.api = new ApiClient(
                HttpEndpoint.of(cluster.url(Part.JOB_API), "X-Nomad-Token", "", ClientTls.DEFAULT),
                job.namespace().orElse("default"));
        this.consul = HttpEndpoint.of(cluster.url(Part.CONSUL), "X-Consul-Token", "", ClientTls.DEFAULT);
        this.terminal = terminal;
    }

    void run() throws InterruptedException {
        if (RolloutFollower.submit(api, job, null, terminal).follow() != RolloutOutcome.SUCCEEDED) {
            return;
        }
        // A job kept from an earlier run has no rollout to wait for, but its tasks must still start again.
        long start = System.nanoTime();
        List<Entry> entries = entries();
        while (!isServing(entries) && System.nanoTime() - start < TIMEOUT.toNanos()) {
            Thread.sleep(POLL_INTERVAL);
            entries = entries();
        }
        show(entries);
    }

    private boolean isServing(List<Entry> entries) {
        return entries.isEmpty()
                ? !declaresConsulServices() || active().isEmpty()
                : entries.stream().allMatch(Entry::isPassing);
    }

    private boolean declaresConsulServices() {
        return job.json().findValues("Services").stream()
                .flatMap(JsonNode::valueStream)
                .anyMatch(service -> !service.path("Provider").asText().equals("nomad"));
    }

    private Set<String> active() {
        return api.allocations(job.id()).stream()
                .filter(ApiAllocation::isActive)
                .map(ApiAllocation::id)
                .collect(Collectors.toSet());
    }

    private List<Entry> entries() {
        Set<String> allocations = active();
        return consul.send("GET", "/v1/catalog/services", null).json().properties().stream()
                .map(service -> "/v1/health/service/" + HttpEndpoint.escape(service.getKey()))
                .flatMap(path -> consul.send("GET", path, null).list(Entry.class).stream())
                .filter(entry -> new ServiceId(entry.service().id())
                        .allocation()
                        .filter(id -> allocations.contains(id.value()))
                        .isPresent())
                .toList();
    }

    private void show(List<Entry> entries) {
        if (entries.isEmpty()) {
            terminal.heading("Consul holds nothing for \"" + job.id() + "\".");
            return;
        }
        terminal.heading("Consul holds:");
        var table = new TextTable("Service", "Address", "Checks");
        for (Entry entry : entries) {
            String checks = entry.ownChecks()
                    .map(check -> check.name() + ": " + check.status())
                    .collect(Collectors.joining(", "));
            table.row(entry.service().service(), entry.service().endpoint(), checks.isEmpty() ? "none" : checks);
        }
        table.print(terminal);
        terminal.line("");
        for (Entry entry : entries) {
            if (entry.isPassing()
                    && entry.ownChecks().anyMatch(check -> check.type().equals("http"))) {
                terminal.line(
                        Style.STRONG,
                        entry.service().service() + " answers at http://"
                                + entry.service().endpoint() + "/");
            }
        }
    }
}
