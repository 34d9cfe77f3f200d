package dev.caravan.chaos;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import dev.caravan.rig.Rig;
import dev.caravan.rig.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A fault injector starts a rig's cluster in such a way that it can cut off any part and fill an agent's disk. */
record FaultInjector(Rig rig) {
    static final List<Part> AGENTS = Rig.parts(Role.NODE_AGENT, 3);
    static final List<Part> PARTS =
            Stream.concat(Part.ALL.stream(), AGENTS.stream()).distinct().toList();

    /** This agent's data is on a small file system of its own. */
    static final Part SMALL_DISK = AGENTS.getLast();

    private static final List<Part> CALLERS = List.of(Part.SCHEDULER, Part.CONSUL_SYNC);

    LocalCluster cluster() {
        return rig.cluster();
    }

    void start() throws IOException, InterruptedException {
        rig.connect(AGENTS, Map.of());
        cluster()
                .configure(
                        Part.JOB_API, Map.of("quarkus.http.host", "0.0.0.0", "caravan.acl.allow-open-network", "true"));
        for (Part caller : CALLERS) {
            cluster().wrap(caller, "setpriv", "--clear-groups", "--regid=" + group(caller));
        }
        Path disk = Files.createDirectories(cluster().spec().data(SMALL_DISK));
        Shell.run("mount -t tmpfs -o size=256m chaos " + disk);
        cluster().start(PARTS, _ -> {});
    }

    /** Drops, or lets through again, every packet between a part and the others. */
    void cutOff(Part part, boolean cut) throws IOException, InterruptedException {
        if (part.role() == Role.NODE_AGENT) {
            Shell.run("ip link set %s %s".formatted(Rig.link(part), cut ? "nomaster" : "master " + Rig.BRIDGE));
            return;
        }
        for (String match : packetsOf(part)) {
            Shell.run("iptables %s %s -j DROP".formatted(cut ? "-I" : "-D", match));
        }
    }

    void fillDisk(boolean full) throws IOException {
        Path ballast = cluster().spec().data(SMALL_DISK).resolve("ballast");
        if (!full) {
            Files.delete(ballast);
            return;
        }
        try (OutputStream out = Files.newOutputStream(ballast)) {
            byte[] page = new byte[4096];
            while (true) {
                out.write(page);
            }
        } catch (IOException noRoom) {
            if (!String.valueOf(noRoom.getMessage()).contains("No space left")) {
                throw noRoom;
            }
        }
    }

    /** A server is cut off at its port. The two that only call others run in a group of their own, and are cut by it. */
    private List<String> packetsOf(Part part) {
        return CALLERS.contains(part)
                ? List.of("OUTPUT -m owner --gid-owner " + group(part))
                : List.of(
                        "INPUT -p tcp --dport " + cluster().port(part),
                        "OUTPUT -p tcp --sport " + cluster().port(part));
    }

    private static int group(Part part) {
        return 60_000 + PARTS.indexOf(part);
    }
}
