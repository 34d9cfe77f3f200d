package dev.caravan.model.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The local owners are the users whom a server without ACLs trusts: root, and whoever started it. */
public record LocalOwners(Set<Integer> uids) {
    public static LocalOwners ofThisProcess() {
        var uids = new HashSet<>(Set.of(0));
        try {
            int own = (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
            uids.add(own);
            String behindSudo = System.getenv("SUDO_UID");
            if (own == 0 && behindSudo != null) {
                uids.add(Integer.parseUnsignedInt(behindSudo));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot tell this machine's users apart without /proc: set caravan.acl.enabled=true", e);
        }
        return new LocalOwners(Set.copyOf(uids));
    }

    /** A connection whose client cannot be found on this machine is nobody's. */
    public boolean made(InetSocketAddress client, InetSocketAddress server) {
        return SocketOwners.of(client, server).stream().anyMatch(uids::contains);
    }
}
