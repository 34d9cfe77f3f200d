package dev.caravan.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** The Consul guard keeps the machine's other users out of a Consul that has no ACLs, on each of its ports and on disk. */
record ConsulGuard(ClusterSpec spec, Ports numbers) {
    // These paths are relative to the cluster's folder, in which parts run, because a socket's path must be short.
    private static final String HTTP_SOCKET = PrivateFiles.FOLDER + "/consul-http.sock";
    private static final String GRPC_SOCKET = PrivateFiles.FOLDER + "/consul-grpc.sock";

    /** The shell starts the gate, which dies with its parent, and then becomes Consul. */
    private static final String BESIDE_GATE = "setpriv --pdeathsig KILL \"$0\" \"$1\" & shift; exec \"$@\"";

    /** @param hasTlsBlock whether this Consul takes the settings of its servers' port in a block of their own */
    List<String> around(List<String> consul, boolean hasTlsBlock) throws IOException, InterruptedException {
        var files = new PrivateFiles(spec);
        Files.setPosixFilePermissions(
                Files.createDirectories(spec.data(Part.CONSUL)), PosixFilePermissions.fromString("rwx------"));
        String rpc = certificates(consul.getFirst(), files) + "verify_outgoing = true\n";
        Path config = files.write("consul.hcl", """
                addresses {
                  http = "unix://%s"
                  grpc = "unix://%s"
                }
                encrypt = "%s"
                %s
                """.formatted(
                        HTTP_SOCKET,
                        GRPC_SOCKET,
                        files.gossipKey(),
                        hasTlsBlock
                                ? "tls { internal_rpc {\n" + rpc + "verify_incoming = true\n} }"
                                : rpc + "verify_incoming_rpc = true"));
        Path gate = files.writeArguments(
                "consul-gate.options",
                List.of(
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Xms8m",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        spec.installation().commandJar().toString(),
                        ConsulGate.class.getName(),
                        Integer.toString(numbers.of(ConsulProgram.HTTP)),
                        HTTP_SOCKET,
                        Integer.toString(numbers.of(ConsulProgram.GRPC)),
                        GRPC_SOCKET));
        String java = CaravanInstallation.jdkTools().resolve("java").toString();
        var command = new ArrayList<>(List.of("/bin/sh", "-c", BESIDE_GATE, java, "@" + gate));
        command.addAll(consul);
        command.add("-config-file=" + config);
        return command;
    }

    /** The servers' port takes any write unless it demands a certificate. Each start makes new ones, so none expires. */
    private static String certificates(String consul, PrivateFiles files) throws IOException, InterruptedException {
        Path folder = files.folder().resolve("consul-tls");
        Folders.delete(folder);
        Files.createDirectories(folder);
        Processes.runIn(folder, List.of(consul, "tls", "ca", "create"));
        Processes.runIn(folder, List.of(consul, "tls", "cert", "create", "-server"));
        return """
                ca_file = "%1$s/consul-agent-ca.pem"
                cert_file = "%1$s/dc1-server-consul-0.pem"
                key_file = "%1$s/dc1-server-consul-0-key.pem"
                """.formatted(PrivateFiles.FOLDER + "/consul-tls");
    }
}
