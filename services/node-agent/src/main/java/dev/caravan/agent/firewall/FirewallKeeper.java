package dev.caravan.agent.firewall;

import dev.caravan.agent.firewall.FirewallClaim.Change;
import dev.caravan.agent.network.FirewallRule;
import dev.caravan.agent.network.Iptables;
import dev.caravan.agent.network.RuleSet;
import dev.caravan.agent.network.UdpFlows;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.CheckKey;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The firewall keeper compares the node's rules with all claims on them, and adds what is missing. A look costs one run
 * of iptables-save for each family in use, however many claims there are, and a repair two more runs.
 */
final class FirewallKeeper {
    private static final System.Logger LOG = System.getLogger(FirewallKeeper.class.getName());
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private final DockerPresence docker;
    private final Set<FirewallClaim> claims = ConcurrentHashMap.newKeySet();
    private final Map<FirewallClaim, CheckResult> failing = new HashMap<>();
    private final Semaphore wanted = new Semaphore(0);
    private long lookedAt = System.nanoTime();

    FirewallKeeper(DockerPresence docker) {
        this.docker = docker;
    }

    void run() throws InterruptedException {
        // A later flush may leave no sign that Docker had rules.
        lookForDocker();
        while (true) {
            var _ = wanted.tryAcquire(INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
            wanted.drainPermits();
            try {
                look();
            } catch (RuntimeException e) {
                LOG.log(Level.ERROR, "The firewall's keeper met a fault of its own, and goes on", e);
            }
        }
    }

    /** Docker may have started after the agent, and may begin to keep rules for IPv6 with its first such network. */
    synchronized void lookForDocker() throws InterruptedException {
        for (Iptables family : Iptables.values()) {
            try {
                if (!docker.families().contains(family)) {
                    var _ = view(family);
                }
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "The firewall cannot be read: {0}", e.getMessage());
            }
        }
    }

    void add(FirewallClaim claim) {
        claims.add(claim);
    }

    /** Once this has returned, no rule is added for the claim. */
    synchronized void remove(FirewallClaim claim) {
        claims.remove(claim);
        failing.remove(claim);
    }

    Set<Iptables> familiesOfDocker() {
        return docker.families();
    }

    void lookSoon() {
        wanted.release();
    }

    /** Returns after a look that began after the call. Callers that come together share one. */
    void look() throws InterruptedException {
        long asked = System.nanoTime();
        synchronized (this) {
            if (lookedAt - asked <= 0) {
                lookedAt = System.nanoTime();
                keep(List.copyOf(claims));
            }
        }
    }

    private void keep(List<FirewallClaim> all) throws InterruptedException {
        var added = new HashMap<FirewallClaim, List<FirewallRule>>();
        var failures = new HashMap<FirewallClaim, String>();
        all.forEach(FirewallClaim::begin);
        all.forEach(claim -> added.put(claim, new ArrayList<>()));
        for (Iptables family : Iptables.values()) {
            List<FirewallClaim> own =
                    all.stream().filter(it -> it.families().contains(family)).toList();
            if (!own.isEmpty() && mend(family, own, added).isPresent()) {
                // One claim's bad rule must not cost the others theirs. This is also the second try after a race.
                for (FirewallClaim claim : own) {
                    mend(family, List.of(claim), added).ifPresent(why -> failures.put(claim, why));
                }
            }
        }
        List<AllocatedPort> ports = all.stream()
                .filter(claim -> added.getOrDefault(claim, List.of()).stream()
                        .anyMatch(rule -> rule.table().equals("nat")))
                .flatMap(claim ->
                        claim.context().allocation().allocatedResources().allPorts())
                .toList();
        UdpFlows.forget(ports);
        added.forEach((claim, rules) -> tell(claim, rules, failures.get(claim)));
    }

    /** Returns why it failed, if it did. */
    private Optional<String> mend(
            Iptables family, List<FirewallClaim> some, Map<FirewallClaim, List<FirewallRule>> added)
            throws InterruptedException {
        try {
            FirewallClaim.View view = view(family);
            var changes = new LinkedHashMap<FirewallClaim, Change>();
            some.forEach(claim -> changes.put(claim, claim.changeFrom(view)));
            var all = new Change(union(changes, Change::removed), union(changes, Change::added));
            // Were a rule spelled otherwise by some version of iptables-save, it would be added at every look.
            if (!all.isEmpty() && !(all.removed().isEmpty() && family.holds(all.added()))) {
                family.change(all.removed(), all.added());
                changes.forEach((claim, change) ->
                        Objects.requireNonNull(added.get(claim)).addAll(change.added()));
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private FirewallClaim.View view(Iptables family) throws IOException, InterruptedException {
        RuleSet rules = family.read();
        return new FirewallClaim.View(rules, docker.find(rules));
    }

    private void tell(FirewallClaim claim, List<FirewallRule> added, @Nullable String failure) {
        if (failure == null) {
            if (failing.remove(claim) != null) {
                claim.context().setChecks(Map.of());
            }
            claim.kept(added);
        } else if (!failing.containsKey(claim)) {
            String message = "The node's firewall rules cannot be kept, so ports may not answer: " + failure;
            var result = new CheckResult("Firewall", CheckStatus.CRITICAL, Instant.now(), message);
            failing.put(claim, result);
            claim.context().setChecks(Map.of(CheckKey.FIREWALL, result));
            claim.context().emitEvent("Firewall Broken", message);
        }
    }

    private static List<FirewallRule> union(
            Map<FirewallClaim, Change> changes, Function<Change, List<FirewallRule>> part) {
        return changes.values().stream()
                .flatMap(change -> part.apply(change).stream())
                .distinct()
                .toList();
    }
}
