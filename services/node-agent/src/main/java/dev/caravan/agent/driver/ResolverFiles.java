package dev.caravan.agent.driver;

import dev.caravan.model.job.Dns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Resolver files are a task's own /etc/hosts and /etc/resolv.conf, kept at the top of its allocation's folder, where no
 * task can write.
 */
public final class ResolverFiles {
    private static final Path HOSTS_RESOLV_CONF = Path.of("/etc/resolv.conf");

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
        List<String> hosts = Files.exists(HOSTS_RESOLV_CONF) ? Files.readAllLines(HOSTS_RESOLV_CONF) : List.of();
        var lines = new ArrayList<String>();
        lines.addAll(section("nameserver", dns.servers(), hosts));
        lines.addAll(section("search", joined(dns.searches()), hosts));
        lines.addAll(section("options", joined(dns.options()), hosts));
        return write(launch, "resolv.conf", lines);
    }

    private static List<String> joined(List<String> words) {
        return words.isEmpty() ? words : List.of(String.join(" ", words));
    }

    private static List<String> section(String keyword, List<String> values, List<String> hosts) {
        return values.isEmpty()
                ? hosts.stream().filter(line -> line.startsWith(keyword)).toList()
                : values.stream().map(value -> keyword + " " + value).toList();
    }

    private static Path write(Launch launch, String name, List<String> lines) throws IOException {
        Path file =
                launch.folder().allocation().root().resolve("." + launch.id().task() + "." + name);
        Files.write(
                file, lines.stream().map(line -> line.replaceAll("[\r\n]", " ")).toList());
        return Files.setAttribute(file, "unix:mode", 0644);
    }
}
