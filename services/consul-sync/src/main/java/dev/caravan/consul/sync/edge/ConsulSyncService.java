package dev.caravan.consul.sync.edge;

import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.sync.ConsulAgentSync;
import dev.caravan.consul.sync.ServedNodes;
import dev.caravan.events.Topics;
import dev.caravan.events.feed.AssignmentFeed;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.tls.ServiceTls;
import dev.caravan.runtime.settings.edge.CommonSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.mutiny.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** This bean starts consul-sync, and joins its loop to Kafka, job-api and the settings. */
@Singleton
class ConsulSyncService implements SyncLoop.Cluster {
    private final ReportSender sender;
    private final MeterRegistry meters;
    private final JobApiClient jobApi;
    private final SyncLoop loop;
    private final AssignmentFeed feed;

    ConsulSyncService(
            Vertx vertx,
            CommonSettings common,
            ConsulSyncSettings settings,
            ReportSender sender,
            MeterRegistry meters) {
        Set<NodeId> nodes =
                settings.nodes().orElse(Set.of()).stream().map(NodeId::new).collect(Collectors.toUnmodifiableSet());
        this.sender = sender;
        this.jobApi = new JobApiClient(common.apiUrl(), common.token().orElse(""), ServiceTls.of(common.tls()));
        this.meters = meters;
        this.loop = new SyncLoop(vertx, new ServedNodes(nodes, ConsulSyncService::isLocal), access(settings), this);
        this.feed = new AssignmentFeed(nodes, jobApi, loop);
    }

    void start(@Observes StartupEvent event) {
        meters.gauge("caravan.consul.agents.unreachable", loop, SyncLoop::unreachableAgents);
        loop.start();
        feed.start();
    }

    void stop(@Observes ShutdownEvent event) {
        feed.close();
        loop.close();
        jobApi.close();
    }

    @Incoming(Topics.ASSIGNMENTS)
    @NonBlocking
    CompletionStage<Void> assignments(ConsumerRecords<String, byte[]> records) {
        records.forEach(record -> feed.deliver(record.key(), record.value()));
        return feed.room();
    }

    @Override
    public Job job(SpecHash hash) throws IOException, InterruptedException {
        return jobApi.spec(hash);
    }

    @Override
    public boolean areNamesGuarded() {
        return jobApi.areNamesGuarded();
    }

    @Override
    public NameRequest.Answer names(NameRequest wanted) throws IOException, InterruptedException {
        return jobApi.names(wanted);
    }

    @Override
    public void report(StatusReport.FromConsul report) {
        sender.send(report);
    }

    @Override
    public void sendHeartbeat(Heartbeat.ConsulSync heartbeat) {
        sender.send(heartbeat);
    }

    @Override
    public void wrote(ConsulAgentSync.Attempt attempt) {
        String kind = attempt.write() instanceof ConsulWrite.Register ? "register" : "deregister";
        meters.counter("caravan.consul.writes", "kind", kind).increment();
        meters.counter("caravan.consul.repairs").increment(attempt.repair() ? 1 : 0);
    }

    private static ConsulAccess access(ConsulSyncSettings consul) {
        Optional<Path> cert = readable("cert-file", consul.certFile());
        Optional<Path> key = readable("key-file", consul.keyFile());
        if (cert.isPresent() != key.isPresent()) {
            throw new ConfigurationException(
                    "caravan.consul.cert-file and caravan.consul.key-file must be set together");
        }
        return new ConsulAccess(
                consul.token().orElse("").strip(),
                readable("ca-file", consul.caFile()),
                cert.map(file -> new ConsulAccess.ClientCertificate(file, key.orElseThrow())));
    }

    private static Optional<Path> readable(String setting, Optional<Path> file) {
        if (file.isPresent() && !Files.isReadable(file.get())) {
            throw new ConfigurationException("caravan.consul." + setting + ": cannot read " + file.get());
        }
        return file;
    }

    private static boolean isLocal(IpAddress address) {
        try {
            return address.value().isLoopbackAddress() || NetworkInterface.getByInetAddress(address.value()) != null;
        } catch (SocketException e) {
            return false;
        }
    }
}
