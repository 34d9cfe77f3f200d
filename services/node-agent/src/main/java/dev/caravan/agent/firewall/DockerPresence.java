package dev.caravan.agent.firewall;

import dev.caravan.agent.network.Iptables;
import dev.caravan.agent.network.RuleSet;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * This class remembers whether Docker has kept rules with iptables since the machine started. That is all that tells a
 * firewall which was emptied from an engine that is set to write no rules, or to write them with nftables.
 */
final class DockerPresence {
    private static final System.Logger LOG = System.getLogger(DockerPresence.class.getName());
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

    private final Path file;
    private final Set<Iptables> seen = ConcurrentHashMap.newKeySet();
    private String boot = "";

    DockerPresence(Path file) {
        this.file = file;
        try {
            boot = Files.readString(BOOT_ID).strip();
            List<String> lines = Files.readAllLines(file);
            Stream.of(Iptables.values()).filter(it -> lines.contains(line(it))).forEach(seen::add);
        } catch (IOException neverSeen) {
            seen.clear();
        }
    }

    Set<Iptables> families() {
        return Set.copyOf(seen);
    }

    Optional<DockerRules> find(RuleSet rules) {
        if (rules.has("nat", DockerRules.CHAIN) && seen.add(rules.family())) {
            try {
                Files.write(file, seen.stream().map(this::line).toList());
            } catch (IOException e) {
                LOG.log(Level.WARNING, "Cannot write {0}: {1}", file, e);
            }
        }
        return seen.contains(rules.family()) ? Optional.of(DockerRules.in(rules)) : Optional.empty();
    }

    private String line(Iptables family) {
        return boot + " " + family;
    }
}
