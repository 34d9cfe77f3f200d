package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Secret;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Vault;
import dev.caravan.model.mesh.ConsulIdentities;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** These rules validate a task's {@code vault}, {@code identity} and {@code secret} blocks. */
final class SecretRules extends BlockRules {
    /** A name becomes part of a file's name, of a variable's, and of the {@code sub} claim. */
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");

    private static final String NAME_RULE = "must be 1 to 128 letters, digits, dashes and underscores";
    private static final Map<String, String> CONFIG_KEY = Map.of("nomad", "namespace", "vault", "engine");

    private final Task task;
    private final TaskRules common;

    SecretRules(Task task, TaskRules common, JobFindings findings) {
        super(findings);
        this.task = task;
        this.common = common;
    }

    void check() {
        if (task.vault() != null) {
            vault(task.vault());
        }
        if (task.identity() != null) {
            identity(task.identity());
        }
        distinct(task.identities(), Identity::name, "Name", "identity");
        task.identities().forEach(this::named);
        distinct(task.secrets(), Secret::name, "Name", "secret");
        task.secrets().forEach(this::secret);
    }

    private void vault(Vault vault) {
        if (!vault.policies().isEmpty() && !vault.role().isEmpty()) {
            findings.warning(
                    vault,
                    "Policies",
                    "vault.policies is ignored: the task logs in with its role, and gets that role's policies");
        }
        if (vault.changeMode().equals("signal")) {
            common.signal(vault.changeSignal(), vault, "ChangeSignal");
        }
    }

    private void named(Identity identity) {
        require(NAME.matcher(identity.name()).matches(), identity, "Name", NAME_RULE);
        boolean forConsul = ConsulIdentities.isForConsul(identity);
        if (identity.audience().isEmpty() && !forConsul) {
            findings.warning(identity, "Audience", "an identity with no aud can be replayed to any service");
        }
        if (!identity.env()
                && !identity.file()
                && !forConsul
                && !identity.name().equals("vault_default")) {
            findings.warning(identity, "Name", "nothing uses this identity: set env or file to give it to the task");
        }
        identity(identity);
    }

    private void identity(Identity identity) {
        if (!identity.ttl().isZero()) {
            atLeast(Duration.ofSeconds(1), identity.ttl(), identity, "TTL");
        }
        require(identity.file() || identity.filepath().isEmpty(), identity, "Filepath", "needs file = true");
        common.inside(identity.filepath(), identity, "Filepath");
        boolean signals = identity.changeMode().equals("signal");
        require(
                signals != identity.changeSignal().isEmpty(),
                identity,
                "ChangeSignal",
                signals ? "is required for change_mode \"signal\"" : "needs change_mode \"signal\"");
        common.signal(identity.changeSignal(), identity, "ChangeSignal");
        if (identity.env() && !identity.ttl().isZero() && !identity.changeMode().equals("restart")) {
            findings.warning(
                    identity, "Env", "the token in the environment will expire, since change_mode is not \"restart\"");
        }
        if (!identity.serviceName().isEmpty()) {
            findings.warning(identity, "ServiceName", "service_name has no effect in a task's identity");
        }
    }

    private void secret(Secret secret) {
        require(NAME.matcher(secret.name()).matches(), secret, "Name", NAME_RULE);
        required(secret.path(), secret, "Path");
        String key = CONFIG_KEY.get(secret.provider());
        if (key == null) {
            findings.problem(secret, "Provider", "must be \"nomad\" or \"vault\": plugins are not supported");
            return;
        }
        require(secret.env().isEmpty(), secret, "Env", "is for plugins, which are not supported");
        require(secret.provider().equals("nomad") || task.vault() != null, secret, "Provider", "needs a vault block");
        secret.config().forEach((name, value) -> {
            if (!name.equals(key)) {
                findings.problem(secret, "Config", name, "this provider's only setting is " + Phrases.quote(key));
            } else if (name.equals("engine") && !List.of("kv", "kv_v1", "kv_v2").contains(String.valueOf(value))) {
                findings.problem(secret, "Config", name, "must be \"kv\" or \"kv_v2\"");
            }
        });
    }
}
