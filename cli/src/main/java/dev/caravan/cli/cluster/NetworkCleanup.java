package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This cleanup removes the namespaces and port mappings of a stopped agent's groups, as a reboot would. */
final class NetworkCleanup {
    private static final Path NAMESPACES = Path.of("/run/netns");
    private static final String PORTS = "CARAVAN-PORTS";
    private static final Pattern MAPPING =
            Pattern.compile("-A " + PORTS + " -m comment --comment \"?(?<allocation>[-0-9a-f]+)\"? -j (?<chain>\\S+)");
    private static final Pattern NO_TABLE = Pattern.compile("does not exist|not supported");

    private NetworkCleanup() {}

    static void end(Path agentData) throws IOException, InterruptedException {
        Set<String> allocations = owners(agentData.resolve("networks"));
        if (allocations.isEmpty()) {
            return;
        }
        for (String allocation : allocations) {
            Path namespace = NAMESPACES.resolve(allocation);
            Folders.unmount(namespace.toString()::equals);
            Files.deleteIfExists(namespace);
        }
        unmap("iptables", allocations);
        unmap("ip6tables", allocations);
    }

    private static Set<String> owners(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return Set.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".json"))
                    .map(name -> name.replace(".json", ""))
                    .collect(Collectors.toSet());
        }
    }

    /** A mapping that stayed would keep its port from any other program of the machine. */
    private static void unmap(String program, Set<String> allocations) throws IOException, InterruptedException {
        for (Matcher rule = MAPPING.matcher(mappings(program)); rule.find(); ) {
            String allocation = rule.group("allocation");
            String chain = rule.group("chain");
            if (allocations.contains(allocation)) {
                nat(program, "-D", PORTS, "-m", "comment", "--comment", allocation, "-j", chain);
                nat(program, "-F", chain);
                nat(program, "-X", chain);
            }
        }
    }

    /** There are no mappings where the machine lacks the program or the table, as many do for IPv6. */
    private static String mappings(String program) throws InterruptedException {
        try {
            return nat(program, "-S");
        } catch (IOException notInstalled) {
            return "";
        } catch (CommandFailure failure) {
            if (NO_TABLE.matcher(failure.toString()).find()) {
                return "";
            }
            throw failure;
        }
    }

    /** An ordinary PATH may lack the system's folders. */
    private static String nat(String program, String... arguments) throws IOException, InterruptedException {
        Path usual = Path.of("/usr/sbin", program);
        List<String> start = List.of(Files.isExecutable(usual) ? usual.toString() : program, "-w", "-t", "nat");
        return Processes.run(Stream.concat(start.stream(), Stream.of(arguments)).toList());
    }
}
