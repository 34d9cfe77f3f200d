package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.Stage;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Stored;
import dev.caravan.model.format.Format;
import dev.caravan.model.job.Vault;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The Vault feature implements the {@code vault} block on a node that has a Vault. Later stages find the task's
 * {@link TaskSecrets}.
 */
public final class VaultFeature implements Feature {
    /**
     * The fingerprint is what Vault last said of itself. An outage or a restart of the agent must not change what the
     * node offers.
     */
    @Format("vault-fingerprint")
    record Fingerprint(String version, String clusterId, String clusterName) {}

    /**
     * This feature stands in on a node without Vault. The scheduler sends it no task that needs one, but one may be
     * here from before the setting went.
     */
    public static final Feature ABSENT = new Feature() {
        @Override
        public Stage stage() {
            return Stage.VAULT;
        }

        @Override
        public Optional<TaskHook> forTask(TaskContext task) {
            return Optional.ofNullable(task.task().vault()).map(_ -> new TaskHook() {
                @Override
                public void prepare() throws HookFailure {
                    throw HookFailure.permanent(
                            VaultTokenManager.EVENT, "This node has no Vault: set caravan.vault.address on its agent");
                }
            });
        }
    };

    /** Standbys and sealed servers answer too, but by default with the status of an error. */
    private static final String HEALTH =
            "sys/health?standbyok=true&perfstandbyok=true&sealedcode=200&uninitcode=200&drsecondarycode=200";

    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(15);
    private static final System.Logger LOG = System.getLogger(VaultFeature.class.getName());

    private final VaultSettings settings;
    private final VaultClient client;
    private final BackgroundThread fingerprinter = new BackgroundThread();

    private volatile Fingerprint fingerprint = new Fingerprint("", "", "");

    public VaultFeature(VaultSettings settings) {
        this.settings = settings;
        client = new VaultClient(settings);
    }

    @Override
    public Stage stage() {
        return Stage.VAULT;
    }

    @Override
    public void open(FeatureHost host) {
        Path file = host.dataFolder().resolve("vault.json");
        fingerprint = Stored.read(file, Fingerprint.class).value().orElse(fingerprint);
        fingerprinter.start("vault-fingerprint", () -> {
            for (String complaint = ""; ; Thread.sleep(REFRESH_INTERVAL)) {
                try {
                    refresh(file);
                    complaint = "";
                } catch (IOException e) {
                    if (!complaint.equals(e.toString())) {
                        complaint = e.toString();
                        LOG.log(System.Logger.Level.WARNING, "{0}", e.getMessage());
                    }
                }
            }
        });
    }

    @Override
    public Map<String, String> nodeAttributes() {
        Fingerprint last = fingerprint;
        return Map.of(
                "vault.configured", "true",
                "vault.accessible", last.version().isEmpty() ? "" : "true",
                "vault.version", last.version(),
                "vault.cluster_id", last.clusterId(),
                "vault.cluster_name", last.clusterName());
    }

    @Override
    public Optional<TaskHook> forTask(TaskContext task) {
        Vault block = task.task().vault();
        return block == null ? Optional.empty() : Optional.of(new VaultHook(task, block, settings, client));
    }

    @Override
    public void close() {
        fingerprinter.stop();
        client.close();
    }

    private void refresh(Path file) throws IOException, InterruptedException {
        JsonNode health = client.get(new VaultClient.Caller("", ""), HEALTH);
        var now = new Fingerprint(
                health.path("version").asText(),
                health.path("cluster_id").asText(fingerprint.clusterId()),
                health.path("cluster_name").asText(fingerprint.clusterName()));
        if (!now.equals(fingerprint)) {
            fingerprint = now;
            Disk.replaceDurably(file, Json.bytes(now));
        }
    }
}
