package dev.caravan.e2e.secure;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A guarded Kafka has SCRAM logins and the authorizer, and denies what its administrator has not granted. */
final class GuardedKafka implements AutoCloseable {
    static final String PREFIX = "team-a.";

    record Right(String user, AclOperation operation, String topic) {
        AclBinding binding() {
            return new AclBinding(
                    new ResourcePattern(ResourceType.TOPIC, PREFIX + topic, PatternType.LITERAL),
                    new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
        }
    }

    private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required";

    /** The administrator logs in with PLAIN, because somebody must make the first SCRAM user. */
    private static final String ADMINISTRATOR =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"admin\" password=\"sesame\"";

    private final String address;
    private final Admin admin;

    GuardedKafka(LocalCluster cluster) throws IOException, InterruptedException {
        // The dev broker's one listener is named PLAINTEXT, whatever it speaks. Its controller sees the broker as
        // ANONYMOUS.
        cluster.configure(
                Part.KAFKA,
                Map.of(
                        "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "inter.broker.listener.name", "PLAINTEXT",
                        "sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512",
                        "sasl.mechanism.inter.broker.protocol", "PLAIN",
                        "listener.name.plaintext.plain.sasl.jaas.config", ADMINISTRATOR + " user_admin=\"sesame\";",
                        "listener.name.plaintext.scram-sha-512.sasl.jaas.config", SCRAM + ";",
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users", "User:admin;User:ANONYMOUS"));
        cluster.start(Part.KAFKA);
        address = "127.0.0.1:" + cluster.port(Part.KAFKA);
        admin = Admin.create(new HashMap<>(client("PLAIN", ADMINISTRATOR + ";")));
    }

    static String password(String user) {
        return "password-of-" + user;
    }

    Map<String, String> client(String user) {
        return client("SCRAM-SHA-512", SCRAM + " username=\"" + user + "\" password=\"" + password(user) + "\";");
    }

    void addUser(String user) throws ExecutionException, InterruptedException {
        var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, scram, password(user))))
                .all()
                .get();
    }

    void grant(List<Right> rights) throws ExecutionException, InterruptedException {
        admin.createAcls(rights.stream().map(Right::binding).toList()).all().get();
    }

    void withdraw(List<Right> rights) throws ExecutionException, InterruptedException {
        admin.deleteAcls(rights.stream().map(it -> it.binding().toFilter()).toList())
                .all()
                .get();
    }

    void createTopic(String topic) throws ExecutionException, InterruptedException {
        admin.createTopics(List.of(new NewTopic(PREFIX + topic, 1, (short) 1)))
                .all()
                .get();
    }

    void deleteTopic(String topic) throws ExecutionException, InterruptedException {
        admin.deleteTopics(List.of(PREFIX + topic)).all().get();
    }

    void configureTopic(String topic, String setting, String value) throws ExecutionException, InterruptedException {
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, PREFIX + topic),
                        List.of(new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET))))
                .all()
                .get();
    }

    @Override
    public void close() {
        admin.close();
    }

    private Map<String, String> client(String mechanism, String login) {
        return Map.of(
                "bootstrap.servers", address,
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", mechanism,
                "sasl.jaas.config", login);
    }
}
