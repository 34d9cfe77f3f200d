package dev.caravan.e2e.secure;

import static dev.caravan.e2e.lab.Lab.eventually;
import static dev.caravan.events.Topics.ALLOCATION_STATUS;
import static dev.caravan.events.Topics.ASSIGNMENTS;
import static dev.caravan.events.Topics.CLUSTER_EVENTS;
import static dev.caravan.events.Topics.HEARTBEATS;
import static dev.caravan.events.Topics.PLANS;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.e2e.lab.PostgresAdmin;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.e2e.secure.GuardedKafka.Right;
import dev.caravan.events.TopicPrefix;
import dev.caravan.events.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A cluster runs on stores that somebody else administers, with only the rights that docs/security.md and docs/deploying.md list. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LeastRightsTest {
    private static final List<Part> SERVICES = List.of(Part.JOB_API, Part.SCHEDULER, Part.NODE_AGENT, Part.CONSUL_SYNC);

    private static final List<Right> KAFKA_RIGHTS = Stream.of(
                    rights("job-api", READ, PLANS, ALLOCATION_STATUS, CLUSTER_EVENTS),
                    rights("job-api", WRITE, CLUSTER_EVENTS, ASSIGNMENTS),
                    rights("job-api", DESCRIBE, HEARTBEATS),
                    rights("job-api", DESCRIBE_CONFIGS, Topics.ALL.toArray(String[]::new)),
                    rights("scheduler", READ, CLUSTER_EVENTS, HEARTBEATS),
                    rights("scheduler", WRITE, PLANS, HEARTBEATS),
                    rights("node-agent", READ, ASSIGNMENTS),
                    rights("node-agent", WRITE, ALLOCATION_STATUS, HEARTBEATS),
                    rights("consul-sync", READ, ASSIGNMENTS),
                    rights("consul-sync", WRITE, ALLOCATION_STATUS, HEARTBEATS),
                    rights("reader", READ, CLUSTER_EVENTS))
            .flatMap(List::stream)
            .toList();

    private final OwnCluster own = new OwnCluster("least-rights");
    private final LocalCluster cluster = own.cluster();
    private final Lab lab = new Lab(cluster);
    private GuardedKafka kafka;
    private Map<String, String> database;

    @BeforeAll
    void start() throws Exception {
        kafka = new GuardedKafka(cluster);
        for (String topic : Topics.ALL) {
            kafka.createTopic(topic);
        }
        kafka.grant(KAFKA_RIGHTS);
        cluster.start(Part.POSTGRES);
        database = new PostgresAdmin(cluster).ordinaryRole("");
        for (Part service : SERVICES) {
            kafka.addUser(service.toString());
            configure(service, service.toString());
        }
        cluster.start(Part.ALL, _ -> {});
    }

    @AfterAll
    void stop() {
        own.close();
        kafka.close();
    }

    @Test
    void aJobRunsAndAReaderSeesItsEvents() throws Exception {
        kafka.addUser("reader");

        TestJob job = assertWorks();

        var settings = new HashMap<String, Object>(kafka.client("reader"));
        settings.put("auto.offset.reset", "earliest");
        try (var reader = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            reader.assign(List.of(new TopicPartition(GuardedKafka.PREFIX + CLUSTER_EVENTS, 0)));
            eventually(() -> assertThat(reader.poll(Duration.ofSeconds(1)))
                    .anyMatch(record -> record.value().contains(job.id())));
        }
        assertThat(new Http(cluster.url(Part.SCHEDULER))
                        .send("GET", "/q/metrics", "")
                        .body())
                .as("meters, on which alerts rely, have the plain names")
                .contains("caravan_kafka_silence_seconds{topic=\"cluster-events\"");
    }

    @Test
    void aWithdrawnRightIsNamedUntilItIsGrantedAgain() throws Exception {
        assertReady();
        List<Right> withdrawn = List.of(
                new Right("job-api", READ, PLANS),
                new Right("job-api", WRITE, CLUSTER_EVENTS),
                new Right("scheduler", READ, HEARTBEATS),
                new Right("node-agent", READ, ASSIGNMENTS),
                new Right("consul-sync", WRITE, HEARTBEATS));

        kafka.withdraw(withdrawn);
        try {
            assertNames(Part.JOB_API, "the right Read on the topic team-a.plans");
            assertNames(Part.JOB_API, "the right Write on the topic team-a.cluster-events");
            assertNames(Part.SCHEDULER, "the right Read on the topic team-a.heartbeats");
            assertNames(Part.NODE_AGENT, "the right Read on the topic team-a.assignments");
            assertNames(Part.CONSUL_SYNC, "the right Write on the topic team-a.heartbeats");
        } finally {
            kafka.grant(withdrawn);
        }

        assertWorks();
    }

    @Test
    void aTopicThatIsMissingOrDoesNotSuitIsNamedUntilItIsMended() throws Exception {
        assertReady();

        kafka.deleteTopic(PLANS);
        kafka.configureTopic(CLUSTER_EVENTS, "cleanup.policy", "compact");
        kafka.configureTopic(ALLOCATION_STATUS, "max.message.bytes", "100000");
        try {
            assertNames(Part.JOB_API, "team-a.plans does not exist, and cannot be created: ");
            assertNames(Part.JOB_API, "team-a.cluster-events has cleanup.policy=compact");
            assertNames(Part.JOB_API, "team-a.allocation-status has max.message.bytes=100000");
            assertNames(Part.SCHEDULER, "team-a.plans does not exist");
        } finally {
            kafka.createTopic(PLANS);
            kafka.configureTopic(CLUSTER_EVENTS, "cleanup.policy", "delete");
            kafka.configureTopic(ALLOCATION_STATUS, "max.message.bytes", "786432");
        }

        assertWorks();
    }

    @Test
    void aFailedLoginIsNamedUntilTheUserExists() throws Exception {
        var standby = new Part(Role.SCHEDULER, 2);
        kafka.grant(rights("newcomer", READ, CLUSTER_EVENTS, HEARTBEATS));
        kafka.grant(rights("newcomer", WRITE, PLANS, HEARTBEATS));
        configure(standby, "newcomer");
        cluster.start(standby);
        try {
            assertNames(standby, "The login to Kafka failed");
            assertThat(cluster.spec().log(standby)).content().doesNotContain(GuardedKafka.password("newcomer"));

            kafka.addUser("newcomer");

            eventually(() -> assertThat(readiness(standby).status()).isEqualTo(200));
        } finally {
            cluster.stop(standby);
        }
    }

    /** The role may not ask PostgreSQL whether it was recovered, so this is up to the receipts, which job-api reads from Kafka. */
    @Test
    void aRestartOfPostgresIsNoRestore() throws Exception {
        assertWorks();
        String timeline = timeline();

        cluster.stop(Part.POSTGRES);
        cluster.start(Part.POSTGRES);

        assertWorks();
        assertThat(timeline()).isEqualTo(timeline);
        assertThat(cluster.spec().log(Part.JOB_API)).content().doesNotContain("only the other services can show");
    }

    private String timeline() {
        return lab.api().get("/internal/v1/revisions").path("Timeline").asText();
    }

    private void configure(Part service, String user) throws IOException {
        var settings = new HashMap<>(service.role() == Role.NODE_AGENT ? Lab.agentSettings(cluster) : Map.of());
        kafka.client(user).forEach((name, value) -> settings.put("kafka." + name, value));
        settings.put(TopicPrefix.SETTING, GuardedKafka.PREFIX);
        if (service.role() == Role.JOB_API) {
            settings.putAll(database);
        }
        cluster.configure(service, settings);
    }

    private TestJob assertWorks() {
        assertReady();
        return lab.run(lab.job("least"));
    }

    private void assertReady() {
        for (Part service : SERVICES) {
            eventually(() -> assertThat(readiness(service))
                    .matches(reply -> reply.status() == 200 && !reply.body().contains("warnings")));
        }
    }

    private void assertNames(Part service, String fault) {
        eventually(() -> {
            assertThat(readiness(service))
                    .matches(reply -> reply.status() == 503 && reply.body().contains(fault), fault);
            assertThat(cluster.spec().log(service)).content().contains(fault);
        });
    }

    private Http.Reply readiness(Part service) {
        return new Http(cluster.url(service)).send("GET", "/q/health/ready", "");
    }

    private static List<Right> rights(String user, AclOperation operation, String... topics) {
        return Stream.of(topics).map(topic -> new Right(user, operation, topic)).toList();
    }
}
