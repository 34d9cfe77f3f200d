package dev.caravan.runtime.traffic.edge;

import dev.caravan.runtime.traffic.KafkaAccount;
import dev.caravan.runtime.traffic.KafkaFinding;
import dev.caravan.runtime.traffic.TopicRules;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/**
 * This check names, in the log and in readiness, a failed login to Kafka, a missing right and a topic that is missing
 * or does not suit. Kafka's clients only retry such things.
 *
 * <p>It asks Kafka at the start, and then while something is amiss. So a thousand healthy agents ask nothing.
 */
@Readiness
@Default
@Singleton
public class KafkaAccessCheck implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(KafkaAccessCheck.class);
    private static final Duration WHILE_AMISS = Duration.ofSeconds(2);
    private static final Duration ON_QUIET_TOPICS = Duration.ofSeconds(10);

    private final Thread thread = Thread.ofVirtual().name("kafka-access").unstarted(this::run);
    private final ReentrantLock checking = new ReentrantLock();
    private final KafkaTraffic traffic;
    private final KafkaAccount account;
    private final TopicInspector inspector;
    private final TopicRules rules;
    private final KafkaFinding away;
    private final List<KafkaFinding> logged = new ArrayList<>();
    private volatile List<KafkaFinding> findings = List.of();
    private volatile long checkedAt = System.nanoTime() - ON_QUIET_TOPICS.toNanos();
    private volatile boolean amiss = true;

    KafkaAccessCheck(KafkaTraffic traffic, @Identifier("default-kafka-broker") Map<String, Object> broker) {
        this.traffic = traffic;
        account = traffic.account();
        inspector = new TopicInspector(broker, account, traffic.prefix());
        rules = new TopicRules(account, traffic.prefix());
        away = KafkaFinding.warning("Kafka at " + broker.get("bootstrap.servers")
                + " does not answer. If it runs, check kafka.bootstrap.servers and kafka.security.protocol");
    }

    void start(@Observes StartupEvent started) {
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    /** Checks now, which in job-api creates the missing topics. Returns whether Kafka answered. */
    public boolean checkNow() throws InterruptedException {
        checking.lockInterruptibly();
        try {
            // A refusal comes at once, and a caller that retries must not flood Kafka with logins.
            if (hasFault()) {
                Thread.sleep(WHILE_AMISS.dividedBy(2).minus(sinceLastCheck()));
            }
            List<KafkaFinding> before = findings;
            findings = find();
            checkedAt = System.nanoTime();
            amiss = hasFault() || findings.contains(away) || !before.containsAll(findings);
            log(before);
            return !findings.contains(away);
        } finally {
            checking.unlock();
        }
    }

    @Override
    public HealthCheckResponse call() {
        List<KafkaFinding> now = findings;
        var answer = HealthCheckResponse.named("Kafka").status(now.stream().noneMatch(KafkaFinding::stopsWork));
        now.stream()
                .collect(Collectors.groupingBy(
                        it -> it.stopsWork() ? "faults" : "warnings",
                        Collectors.mapping(KafkaFinding::text, Collectors.joining(". "))))
                .forEach(answer::withData);
        return answer.build();
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(WHILE_AMISS);
                if (isDue()) {
                    checkNow();
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isDue() {
        return amiss
                || traffic.sendFailedSince(checkedAt)
                || !traffic.silentTopics().isEmpty()
                || (account.readsQuietTopics() && sinceLastCheck().compareTo(ON_QUIET_TOPICS) >= 0);
    }

    private List<KafkaFinding> find() throws InterruptedException {
        try {
            var found = new ArrayList<KafkaFinding>();
            inspector.inspect().forEach((topic, state) -> found.addAll(rules.findings(topic, state)));
            traffic.refusals().forEach(refusal -> found.add(KafkaFinding.fault(refusal)));
            return found;
        } catch (AuthenticationException refused) {
            return List.of(KafkaFinding.fault("The login to Kafka failed: " + refused.getMessage()
                    + ". Check the kafka.sasl.* and kafka.ssl.* settings"));
        } catch (KafkaException unanswered) {
            LOG.debug("Kafka did not answer", unanswered);
            return List.of(away);
        }
    }

    /** A finding is logged when it is made a second time, since a cluster that is starting has some for a moment. */
    private void log(List<KafkaFinding> before) {
        for (KafkaFinding finding : findings) {
            if (before.contains(finding) && !logged.contains(finding)) {
                LOG.log(level(finding), finding.text());
                logged.add(finding);
            }
        }
        if (!findings.contains(away) && logged.retainAll(findings) && !hasFault()) {
            LOG.info("Kafka can be used now");
        }
    }

    private static Logger.Level level(KafkaFinding finding) {
        return switch (finding.severity()) {
            case WAITING -> Logger.Level.INFO;
            case WARNING -> Logger.Level.WARN;
            case FAULT -> Logger.Level.ERROR;
        };
    }

    private boolean hasFault() {
        return findings.stream().anyMatch(KafkaFinding::stopsWork);
    }

    private Duration sinceLastCheck() {
        return Duration.ofNanos(System.nanoTime() - checkedAt);
    }
}
