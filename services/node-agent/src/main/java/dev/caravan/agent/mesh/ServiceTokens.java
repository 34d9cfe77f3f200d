package dev.caravan.agent.mesh;

import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Service tokens are Consul tokens that each let one task act as one service. A token's ids are chosen and saved here
 * before Consul hears of them, so no crash leaves one that cannot be found and deleted.
 */
final class ServiceTokens {
    /** @param owner the allocation's folder: once that has gone, so has any use for the token */
    @Format("mesh-service-token")
    private record Token(String accessor, String secret, String owner) {}

    private static final System.Logger LOG = System.getLogger(ServiceTokens.class.getName());
    private static final String ENDED = ".ended";

    private final ConsulAgentClient consul;
    private final Path folder;

    /** @param folder one that only the agent can read */
    ServiceTokens(ConsulAgentClient consul, Path folder) {
        this.consul = consul;
        this.folder = folder;
    }

    /**
     * Returns the token's secret. Each start of a task gets the same one, unless someone has deleted it.
     *
     * @param onDamage gets the text of an event if the saved token is lost, and so replaced
     */
    String obtain(AllocId allocation, TaskFolder task, List<String> services, Consumer<String> onDamage)
            throws IOException, InterruptedException {
        Path file = fileOf(allocation, task);
        String description = "Caravan: task " + task.task() + " of allocation " + allocation;
        Stored<Token> stored = Stored.read(file, Token.class);
        if (stored.damaged()) {
            onDamage.accept(
                    "The agent's note of the task's Consul token was damaged, so the task gets a new token. Delete the older one, which Consul describes as \""
                            + description + "\"");
        }
        Optional<Token> saved = stored.value();
        Token token = saved.orElseGet(() -> new Token(
                UUID.randomUUID().toString(),
                UUID.randomUUID().toString(),
                task.allocation().root().toString()));
        if (saved.isEmpty()) {
            Disk.replaceDurably(file, Json.bytes(token));
        } else if (exists(token)) {
            return token.secret();
        }
        var request = Map.of(
                "AccessorID", token.accessor(),
                "SecretID", token.secret(),
                "Description", description,
                "ServiceIdentities",
                        services.stream()
                                .map(name -> Map.of("ServiceName", name))
                                .toList(),
                "Local", true);
        try {
            consul.put("/v1/acl/token", request);
        } catch (ConsulAgentClient.Refused e) {
            throw e.without(token.secret());
        }
        return token.secret();
    }

    /** Marks the task's token, if it has one, for the next {@link #sweep}. */
    void release(AllocId allocation, TaskFolder task) {
        Path file = fileOf(allocation, task);
        try {
            if (Files.exists(file)) {
                Files.move(file, file.resolveSibling(file.getFileName() + ENDED), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "A Consul token of allocation {0} stays until that is collected: {1}",
                    allocation,
                    e);
        }
    }

    /** Deletes the tokens that are of no more use. What fails is left for the next time. */
    void sweep() throws InterruptedException {
        try {
            for (Path file : Disk.list(folder, "*.{token,ended}")) {
                Token token = Stored.read(file, Token.class).value().orElse(null);
                if (token != null && (file.toString().endsWith(ENDED) || Files.notExists(Path.of(token.owner())))) {
                    if (exists(token)) {
                        consul.delete("/v1/acl/token/" + token.accessor());
                    }
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot delete a Consul token yet: {0}", e.toString());
        }
    }

    /** Consul 1.7 answers 403 for a token that it does not have, and later versions 403 or 404. */
    private boolean exists(Token token) throws IOException, InterruptedException {
        try {
            consul.get("/v1/acl/token/" + token.accessor());
            return true;
        } catch (ConsulAgentClient.Refused e) {
            if (e.status() == 404 || String.valueOf(e.getMessage()).contains("not found")) {
                return false;
            }
            throw e;
        }
    }

    private Path fileOf(AllocId allocation, TaskFolder task) {
        return folder.resolve(allocation + "." + Digest.ofValue(task.task()).substring(0, 8) + ".token");
    }
}
