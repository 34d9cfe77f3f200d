package dev.caravan.agent.node.edge;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.node.Agent;
import dev.caravan.agent.platform.edge.DriversConfig;
import dev.caravan.events.Topics;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.tls.ServiceTls;
import dev.caravan.runtime.settings.edge.CommonSettings;
import io.quarkus.arc.All;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The agent service runs the {@link Agent} in Quarkus, and connects it to Kafka. */
@ApplicationScoped
public class AgentService implements Agent.Edge {
    private static final Logger LOG = Logger.getLogger(AgentService.class);

    private final NodeAgentConfig config;
    private final DriversConfig drivers;
    private final AgentChannels channels;
    private final List<Feature> features;
    private final CommonSettings common;
    private final ServiceTls tls;
    private volatile @Nullable Agent agent;

    AgentService(
            NodeAgentConfig config,
            DriversConfig drivers,
            CommonSettings common,
            AgentChannels channels,
            @All List<Feature> features) {
        this.common = common;
        tls = ServiceTls.of(common.tls());
        this.features = features;
        this.drivers = drivers;
        this.config = config;
        this.channels = channels;
    }

    /** Returns nothing until the agent has started, and once it has stopped. */
    public Optional<Agent> agent() {
        return Optional.ofNullable(agent);
    }

    void start(@Observes StartupEvent event) throws InterruptedException {
        try {
            var started = new Agent(
                    AgentSettingsReader.of(
                            config, drivers, common.apiUrl(), common.token().orElse(""), tls),
                    this,
                    features);
            agent = started;
            started.start();
        } catch (IOException | IllegalArgumentException e) {
            boolean plain = e.getClass() == IOException.class || e instanceof IllegalArgumentException;
            LOG.errorf("The agent cannot start: %s", plain ? e.getMessage() : e + " (see caravan.node.data-dir)");
            Quarkus.asyncExit(1);
        }
    }

    void stop(@Observes ShutdownEvent event) throws IOException {
        Agent running = agent;
        agent = null;
        if (running != null) {
            running.close();
        }
    }

    @Incoming(Topics.ASSIGNMENTS)
    CompletionStage<Void> assignments(ConsumerRecords<String, byte[]> records) {
        Agent running = agent;
        if (running == null) {
            return CompletableFuture.completedFuture(null);
        }
        records.forEach(record -> running.feed().deliver(record.key(), record.value()));
        return running.feed().room();
    }

    @Override
    public CompletionStage<?> publish(String topic, NodeId key, byte[] value) {
        return channels.publish(topic, key, value);
    }

    @Override
    public URI url(IpAddress nodeAddress) {
        return config.advertiseUrl().orElseGet(() -> {
            String host = setting("quarkus.http.host", "127.0.0.1");
            int port = Integer.parseInt(setting("quarkus.http.port", "4648"));
            return URI.create(tls.scheme() + "://"
                    + IpAddress.tryParse(host)
                            .map(bound -> (bound.value().isAnyLocalAddress() ? nodeAddress : bound).withPort(port))
                            .orElse(host + ":" + port));
        });
    }

    @Override
    public void fenced(String reason) {
        LOG.errorf("Stopping, and leaving the tasks as they are: %s", reason);
        Quarkus.asyncExit(1);
    }

    private static String setting(String name, String fallback) {
        return ConfigProvider.getConfig().getOptionalValue(name, String.class).orElse(fallback);
    }
}
