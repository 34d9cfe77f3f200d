package dev.caravan.runtime.traffic.edge;

import dev.caravan.events.TopicPrefix;
import dev.caravan.events.Topics;
import dev.caravan.runtime.traffic.KafkaAccount;
import dev.caravan.runtime.traffic.TopicState;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The topic inspector asks Kafka about one account's topics. For job-api it also creates those that are missing. */
final class TopicInspector {
    private static final int TIMEOUT_MS = 3000;

    /** Nobody ever reads these topics from the past. */
    private static final Map<String, String> SHORT_LIVED = Map.of("retention.ms", "3600000", "segment.ms", "3600000");

    private final Map<String, Object> broker;
    private final KafkaAccount account;
    private final TopicPrefix prefix;

    TopicInspector(Map<String, Object> broker, KafkaAccount account, TopicPrefix prefix) {
        this.broker = new HashMap<>(broker);
        this.broker.put(AdminClientConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, 200);
        this.broker.put(AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        this.broker.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MS);
        this.broker.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MS);
        this.account = account;
        this.prefix = prefix;
    }

    /**
     * Logs in anew each time, since an open connection outlives its password. A topic that it has just created is left
     * out.
     *
     * @throws KafkaException if Kafka does not answer, or refuses the login
     */
    Map<String, TopicState> inspect() throws InterruptedException {
        Admin admin = Admin.create(broker);
        try {
            var described = admin.describeTopics(
                            account.topics().stream().map(prefix::inKafka).toList(),
                            new DescribeTopicsOptions().includeAuthorizedOperations(true))
                    .topicNameValues();
            var states = new LinkedHashMap<String, TopicState>();
            for (String topic : account.topics()) {
                states.put(topic, state(admin, Objects.requireNonNull(described.get(prefix.inKafka(topic)))));
            }
            if (account.keepsTopics()) {
                createMissing(admin, states);
            }
            return states;
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private TopicState state(Admin admin, KafkaFuture<TopicDescription> described) throws InterruptedException {
        try {
            TopicDescription topic = await(described);
            return new TopicState.Present(
                    granted(topic),
                    topic.partitions().size(),
                    account.keepsTopics() ? settings(admin, topic.name()) : Optional.empty());
        } catch (AuthorizationException _) {
            return new TopicState.Hidden();
        } catch (UnknownTopicOrPartitionException _) {
            return new TopicState.Missing(Optional.empty());
        }
    }

    private static Set<KafkaAccount.Right> granted(TopicDescription topic) {
        Set<AclOperation> operations = topic.authorizedOperations();
        var granted = EnumSet.allOf(KafkaAccount.Right.class);
        // A broker that does not list the operation which it has just allowed lists none.
        if (operations != null && operations.contains(AclOperation.DESCRIBE)) {
            granted.removeIf(right -> !operations.contains(AclOperation.valueOf(right.name())));
        }
        return granted;
    }

    private static Optional<Map<String, String>> settings(Admin admin, String name) throws InterruptedException {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
        try {
            return Optional.of(await(admin.describeConfigs(List.of(resource)).all()).values().stream()
                    .flatMap(config -> config.entries().stream())
                    .filter(entry -> entry.value() != null)
                    .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)));
        } catch (AuthorizationException _) {
            return Optional.empty();
        }
    }

    private void createMissing(Admin admin, Map<String, TopicState> states) throws InterruptedException {
        List<NewTopic> missing = states.keySet().stream()
                .filter(topic -> states.get(topic) instanceof TopicState.Missing)
                .map(topic -> new NewTopic(prefix.inKafka(topic), Optional.of(1), Optional.empty())
                        .configs(topic.equals(Topics.CLUSTER_EVENTS) ? Map.of() : SHORT_LIVED))
                .toList();
        for (var result : admin.createTopics(missing).values().entrySet()) {
            String topic = prefix.plain(result.getKey());
            states.remove(topic);
            refusal(result.getValue()).ifPresent(why -> states.put(topic, new TopicState.Missing(Optional.of(why))));
        }
    }

    private static Optional<String> refusal(KafkaFuture<Void> creation) throws InterruptedException {
        try {
            await(creation);
            return Optional.empty();
        } catch (TopicExistsException _) {
            return Optional.empty();
        } catch (AuthorizationException _) {
            return Optional.of("this service's Kafka account lacks the right Create on it");
        } catch (RetriableException unanswered) {
            throw unanswered;
        } catch (ApiException refused) {
            return Optional.of(String.valueOf(refused.getMessage()));
        }
    }

    private static <T> T await(KafkaFuture<T> answer) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
        }
    }
}
