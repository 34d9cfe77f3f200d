package dev.caravan.cli.cluster;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A cluster spec says where a local cluster keeps its files and which ports it takes.
 *
 * @param folder holds each part's data, in a folder of the part's name
 * @param logs holds each part's log
 * @param fixedPorts the others are any free ones
 * @param consulInMemory if set, Consul runs in its development mode and advertises this address; otherwise it keeps
 *     its data and stays on loopback
 */
public record ClusterSpec(
        CaravanInstallation installation,
        Path folder,
        Path logs,
        Map<PartPort, Integer> fixedPorts,
        @Nullable String consulInMemory) {
    public static final int NOMAD_PORT = 4646;
    public static final int CONSUL_PORT = 8500;

    public ClusterSpec {
        folder = folder.toAbsolutePath().normalize();
        logs = logs.toAbsolutePath().normalize();
    }

    ClusterSpec with(CaravanInstallation other) {
        return new ClusterSpec(other, folder, logs, fixedPorts, consulInMemory);
    }

    /** job-api encrypts variables with the keys in this file, which its replicas share. */
    public Path keyFile() {
        return folder.resolve("keyring");
    }

    /** The API's and Consul's ports. Where Consul has its usual one, its DNS and gRPC have theirs too. */
    public static Map<PartPort, Integer> publicPorts(int api, int consul) {
        var ports = new HashMap<>(Map.of(PartPort.main(Part.JOB_API), api, PartPort.main(Part.CONSUL), consul));
        if (consul == CONSUL_PORT) {
            ports.put(ConsulProgram.DNS, 8600);
            ports.put(ConsulProgram.GRPC, 8502);
        }
        return ports;
    }

    public Path data(Part part) {
        return folder.resolve(part.toString());
    }

    public Path log(Part part) {
        return logs.resolve(part + ".log");
    }

    /** An optional file of settings for a service, which win over those that the cluster gives it. */
    public Path settings(Part part) {
        return folder.resolve(part + ".properties");
    }

    Map<String, String> ownSettings(Part part) {
        var own = new Properties();
        if (Files.exists(settings(part))) {
            try (Reader text = Files.newBufferedReader(settings(part))) {
                own.load(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return own.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, own::getProperty));
    }
}
