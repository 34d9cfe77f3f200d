package dev.caravan.agent.driver;

import dev.caravan.agent.files.Disk;
import dev.caravan.model.job.Dns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Resolver files are a task's own /etc/hosts and /etc/resolv.conf, kept in a folder at the top of its allocation's,
 * where no task can write.
 */
public final class ResolverFiles {
    private static final Dns NO_BLOCK = new Dns(List.of(), List.of(), List.of());

    private ResolverFiles() {}

    /** Names the group's own address, before the {@code extra} lines. */
    public static Path hosts(Launch launch, GroupNetwork network, List<String> extra) throws IOException {
        var lines = new ArrayList<>(List.of("127.0.0.1 localhost", "::1 localhost ip6-localhost ip6-loopback"));
        String container = Objects.requireNonNullElse(network.container(), "");
        // Docker names a container's host after the start of its id.
        String name = network.hostname().isEmpty()
                ? container.substring(0, Math.min(12, container.length()))
                : network.hostname();
        lines.add(Objects.toString(network.address(), "127.0.1.1") + " " + name);
        lines.addAll(extra);
        return write(launch, "hosts", lines);
    }

    /** What the block leaves out is taken from the host's file. */
    public static Path resolvConf(Launch launch, Dns dns) throws IOException {
        HostResolver host = HostResolver.read();
        HostResolver usable = launch.groupNetwork() == null ? host : host.fromAnotherNetwork();
        if (dns.servers().isEmpty()
                && usable.servers().isEmpty()
                && !host.servers().isEmpty()) {
            launch.progress()
                    .accept("The task has no name server: the node's are on its loopback, which the group's network"
                            + " cannot reach. Name others in the network's dns block");
        }
        var lines = new ArrayList<String>();
        lines.addAll(section("nameserver", dns.servers(), usable.servers()));
        lines.addAll(section("search", joined(dns.searches()), usable.section("domain", "search")));
        lines.addAll(section("options", joined(dns.options()), usable.section("options")));
        return write(launch, "resolv.conf", lines);
    }

    /**
     * Writes the files that a process needs in place of the host's, and returns their folder if it needs any.
     *
     * @param sees whether the task sees a path of the host
     */
    public static Optional<Path> forProcess(Launch launch, Predicate<Path> sees) throws IOException {
        GroupNetwork network = launch.groupNetwork();
        if (network != null && !network.hostname().isEmpty()) {
            hosts(launch, network, List.of());
        }
        HostResolver host = HostResolver.read();
        boolean outOfReach = network != null && network.address() != null && !host.equals(host.fromAnotherNetwork());
        boolean outOfSight =
                !host.lines().isEmpty() && sees.test(HostResolver.FILE) && !sees.test(HostResolver.FILE.toRealPath());
        if (launch.dns() != null || outOfReach || outOfSight) {
            resolvConf(launch, Objects.requireNonNullElse(launch.dns(), NO_BLOCK));
        } else {
            Files.deleteIfExists(folder(launch).resolve("resolv.conf"));
        }
        return Optional.of(folder(launch)).filter(Files::exists);
    }

    private static Path folder(Launch launch) {
        return launch.folder().allocation().root().resolve("." + launch.id().task() + ".etc");
    }

    private static List<String> joined(List<String> words) {
        return words.isEmpty() ? words : List.of(String.join(" ", words));
    }

    private static List<String> section(String keyword, List<String> values, List<String> hosts) {
        return values.isEmpty()
                ? hosts
                : values.stream().map(value -> keyword + " " + value).toList();
    }

    private static Path write(Launch launch, String name, List<String> lines) throws IOException {
        Path file = Disk.folder(folder(launch), 0755).resolve(name);
        Files.write(
                file, lines.stream().map(line -> line.replaceAll("[\r\n]", " ")).toList());
        return Files.setAttribute(file, "unix:mode", 0644);
    }
}
