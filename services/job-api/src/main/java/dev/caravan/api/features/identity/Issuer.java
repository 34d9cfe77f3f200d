package dev.caravan.api.features.identity;

import dev.caravan.api.features.internal.NodeRequestChecks;
import dev.caravan.api.features.keys.Keyring;
import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.ledger.keys.SigningKeyRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Vault;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.mesh.ConsulIdentities;
import dev.caravan.workload.Workload;
import dev.caravan.workload.env.TaskEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The issuer decides which identities a node may have, and signs them.
 *
 * @param url the {@code iss} claim, if there is to be one
 * @param forVault for a task that has a {@code vault} block and declares no identity for it
 * @param forConsulTasks Nomad's {@code task_identity}
 * @param forConsulServices Nomad's {@code service_identity}
 */
public record Issuer(
        String region, Optional<String> url, Terms forVault, Terms forConsulTasks, Terms forConsulServices) {
    /** @param ttl zero for no end */
    public record Terms(List<String> audience, Duration ttl) {
        /** What a block leaves out is filled in, but an identity that the task sees keeps the lifetime as written. */
        Terms under(@Nullable Identity block) {
            return block == null
                    ? this
                    : new Terms(
                            block.audience().isEmpty() ? audience : block.audience(),
                            block.ttl().isZero() && !block.env() && !block.file() ? ttl : block.ttl());
        }
    }

    /**
     * The allocation, if it is on the node that asks and has not ended. One that is being stopped counts, since its
     * poststop tasks have yet to start.
     */
    public static Allocation admit(IdentityRequest request, State state) {
        if (!NodeRequestChecks.isProven(request.node(), request.secret(), state)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "no node is registered with this id and secret");
        }
        return state.allocation(request.allocation())
                .filter(it ->
                        it.nodeId().equals(request.node()) && !it.clientStatus().isTerminal())
                .orElseThrow(() -> new Refusal(
                        Refusal.Reason.FORBIDDEN, "allocation " + request.allocation() + " does not run on this node"));
    }

    public Claims claims(Workload workload, String taskName, String name, Instant now) {
        Allocation allocation = workload.allocation();
        Job job = workload.job();
        TaskGroup group = workload.group();
        Task task = group.task(taskName).orElseThrow(() -> Refusal.notFound("task"));
        Optional<Service> service = ConsulIdentities.servicesOf(group, task).stream()
                .filter(it -> ConsulIdentities.nameOf(it).equals(name))
                .findFirst();
        Optional<String> serviceName = service.map(
                it -> TaskEnvironment.ofGroup(job, allocation, workload.node()).interpolate(it.name()));
        Terms terms =
                service.map(it -> forConsulServices.under(it.identity())).orElseGet(() -> terms(group, task, name));
        String jobId = job.parentId().isEmpty() ? allocation.jobId() : job.parentId();
        Optional<Vault> vault = Optional.ofNullable(task.vault()).filter(_ -> name.equals(IdentityRequest.VAULT));
        long issued = now.getEpochSecond();
        return new Claims(
                url.orElse(null),
                String.join(
                        ":",
                        region,
                        allocation.namespace(),
                        jobId,
                        allocation.taskGroup(),
                        serviceName.orElse(taskName),
                        name),
                terms.audience(),
                UUID.randomUUID().toString(),
                issued,
                issued,
                terms.ttl().isZero() ? null : issued + Math.max(1, terms.ttl().toSeconds()),
                allocation.namespace(),
                jobId,
                allocation.id(),
                service.isPresent() ? null : taskName,
                serviceName.orElse(null),
                vault.map(Vault::role).orElse(null),
                vault.map(Vault::namespace).orElse(null));
    }

    public static IdentityRequest.Signed sign(Claims claims, State state, Keyring keyring) {
        SigningKey key = SigningKeyRules.active(state).orElseThrow();
        Long end = claims.expiresAt();
        return new IdentityRequest.Signed(
                Jwt.sign(claims, key.id(), SigningKeys.privateKey(key, keyring)),
                end == null ? 0 : end - claims.issuedAt());
    }

    private Terms terms(TaskGroup group, Task task, String name) {
        if (name.equals(IdentityRequest.DEFAULT)) {
            Optional<Identity> declared = Optional.ofNullable(task.identity());
            return new Terms(
                    declared.map(Identity::audience).filter(it -> !it.isEmpty()).orElse(List.of(Claims.API)),
                    declared.map(Identity::ttl).orElse(Duration.ZERO));
        }
        Optional<Identity> named =
                task.identities().stream().filter(it -> it.name().equals(name)).findFirst();
        if (named.map(ConsulIdentities::isForConsul)
                .orElseGet(() -> ConsulIdentities.hasOwn(group, task) && name.equals(ConsulIdentities.nameOf(task)))) {
            return forConsulTasks.under(named.orElse(null));
        }
        return named.map(it -> new Terms(it.audience(), it.ttl()))
                .or(() -> Optional.of(forVault).filter(_ -> name.equals(IdentityRequest.VAULT) && task.vault() != null))
                .orElseThrow(() -> Refusal.notFound("identity"));
    }
}
