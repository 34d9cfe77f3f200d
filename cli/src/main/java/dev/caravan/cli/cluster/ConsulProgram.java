package dev.caravan.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This program is the machine's Consul, run as a single server that calls nobody. */
record ConsulProgram(ClusterSpec spec, Ports numbers) implements PartProgram {
    static final PartPort HTTP = PartPort.main(Part.CONSUL);
    static final PartPort DNS = new PartPort(Part.CONSUL, "dns");
    static final PartPort GRPC = new PartPort(Part.CONSUL, "grpc");

    private static final List<PartPort> PORTS =
            List.of(HTTP, DNS, GRPC, new PartPort(Part.CONSUL, "server"), new PartPort(Part.CONSUL, "serf_lan"));
    private static final Pattern VERSION = Pattern.compile("Consul v(\\d+)\\.(\\d+)");

    /** Whoever sets one of these decides who may reach Consul. */
    private static final Pattern OWN_ACCESS = Pattern.compile("\\b(acl|addresses|client_addr|datacenter)\\b");

    @Override
    public List<PartPort> ports() {
        return PORTS;
    }

    @Override
    public List<String> prepare() throws IOException, InterruptedException {
        String consul = CaravanInstallation.program("consul", "Consul, or start with ./caravan, which does");
        var command = new ArrayList<>(List.of(consul, "agent", "-log-level=warn"));
        if (spec.consulInMemory() != null) {
            command.addAll(List.of("-dev", "-bind=" + spec.consulInMemory()));
        } else {
            command.addAll(List.of("-server", "-bootstrap", "-bind=127.0.0.1", "-node=caravan-dev", "-ui"));
            command.add("-data-dir=" + spec.data(Part.CONSUL));
            command.add("-hcl=performance { raft_multiplier = 1 } connect { enabled = true }");
        }
        command.add("-hcl=disable_update_check = true");
        command.add("-hcl=ports { serf_wan = -1 }");
        for (PartPort port : PORTS) {
            command.add(
                    "-hcl=ports { %s = %d }".formatted(port.equals(HTTP) ? "http" : port.purpose(), numbers.of(port)));
        }
        boolean isRecent = isFrom114(Processes.run(List.of(consul, "version")));
        // A server would also take port 8503.
        if (isRecent) {
            command.add("-hcl=ports { grpc_tls = -1 }");
        }
        Path own = spec.folder().resolve("consul.hcl");
        if (Files.exists(own)) {
            command.add("-config-file=" + own);
        }
        boolean isGuarded = spec.consulInMemory() == null
                && new PrivateFiles(spec).hasTokens()
                && !(Files.exists(own)
                        && OWN_ACCESS.matcher(Files.readString(own)).find());
        return isGuarded ? new ConsulGuard(spec, numbers).around(command, isRecent) : command;
    }

    /** Consul 1.14 changed the settings of TLS, and older ones refuse the new. */
    private static boolean isFrom114(String versionText) {
        Matcher version = VERSION.matcher(versionText);
        return version.find() && (Integer.parseInt(version.group(1)) > 1 || Integer.parseInt(version.group(2)) >= 14);
    }

    /** ACLs may hide the node. The status of their replication needs no token, and is there only when they are on. */
    @Override
    public boolean isReady(String log) {
        return LoopbackProbe.get(numbers.of(HTTP), "/v1/catalog/nodes?consistent")
                .filter(nodes -> !nodes.isEmpty()
                        || LoopbackProbe.get(numbers.of(HTTP), "/v1/acl/replication")
                                .isPresent())
                .isPresent();
    }
}
