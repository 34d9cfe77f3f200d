package dev.caravan.agent.driver;

import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The host's resolver is the lines of its resolv.conf, from which a task's own file takes what the job leaves out. */
record HostResolver(List<String> lines) {
    static final Path FILE = Path.of("/etc/resolv.conf");

    /** Here systemd-resolved, NetworkManager and dnsmasq list the servers that they forward to. */
    private static final List<Path> UPSTREAMS = List.of(
            Path.of("/run/systemd/resolve/resolv.conf"),
            Path.of("/run/NetworkManager/no-stub-resolv.conf"),
            Path.of("/run/dnsmasq/resolv.conf"));

    static HostResolver read() throws IOException {
        return read(FILE);
    }

    /**
     * Returns this resolver as a network other than the host's can use it. Such a network has a loopback of its own, so
     * where no other server is left, those behind the host's are taken, with their own search list and options.
     */
    HostResolver fromAnotherNetwork() throws IOException {
        HostResolver reachable = withoutLocalServers();
        if (!reachable.servers().isEmpty()) {
            return reachable;
        }
        var files = new ArrayList<>(UPSTREAMS);
        if (Files.exists(FILE)) {
            // A stub's file lies beside the real one.
            files.addFirst(FILE.toRealPath().resolveSibling("resolv.conf"));
        }
        for (Path file : files) {
            HostResolver upstream = read(file).withoutLocalServers();
            if (!upstream.servers().isEmpty()) {
                return upstream;
            }
        }
        return reachable;
    }

    List<String> servers() {
        return section("nameserver");
    }

    List<String> section(String... keywords) {
        return lines.stream()
                .filter(line -> List.of(keywords).contains(line.split("\\s", 2)[0]))
                .toList();
    }

    private HostResolver withoutLocalServers() {
        return new HostResolver(lines.stream().filter(line -> !isLocal(line)).toList());
    }

    /** A zone names an interface of the host. */
    private static boolean isLocal(String line) {
        String[] words = line.split("\\s+", 3);
        return words[0].equals("nameserver")
                && (words.length < 2
                        || words[1].contains("%")
                        || IpAddress.tryParse(words[1])
                                .map(IpAddress::value)
                                .filter(it -> it.isLoopbackAddress() || it.isAnyLocalAddress())
                                .isPresent());
    }

    private static HostResolver read(Path file) throws IOException {
        return new HostResolver(
                Files.isReadable(file) ? Files.readAllLines(file, StandardCharsets.ISO_8859_1) : List.of());
    }
}
