package dev.caravan.agent.network;

import dev.caravan.model.alloc.AllocatedPort;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * This class makes the kernel forget the UDP flows to a port whose mapping has changed. A flow is routed at its first
 * packet and lasts while its sender sends, so a steady sender would never reach the port's new owner.
 */
public final class UdpFlows {
    private static final System.Logger LOG = System.getLogger(UdpFlows.class.getName());

    // From linux/netfilter/nfnetlink_conntrack.h.
    private static final int GET = 0x101;
    private static final int DELETE = 0x102;
    private static final int HEADER = 4;
    private static final int TUPLE_ORIG = 1;
    private static final int TUPLE_IP = 1;
    private static final int TUPLE_PROTO = 2;
    private static final int IP_V4_DST = 2;
    private static final int IP_V6_DST = 4;
    private static final int PROTO_NUM = 1;
    private static final int PROTO_DST_PORT = 3;
    private static final ByteBuffer UDP = ByteBuffer.wrap(new byte[] {17}).asReadOnlyBuffer();

    private UdpFlows() {}

    /** A kernel that cannot do this still carries TCP and new UDP flows, so a failure is only logged. */
    public static void forget(List<AllocatedPort> ports) {
        try {
            if (!ports.isEmpty()) {
                delete(ports);
            }
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "UDP flows to the ports {0} keep their old destination: {1}",
                    ports.stream().map(AllocatedPort::value).toList(),
                    e.getMessage());
        }
    }

    private static void delete(List<AllocatedPort> ports) throws IOException {
        var stale = new ArrayList<byte[]>();
        // A header of zeros asks for every family.
        Netlink.NETFILTER.list(GET, new byte[HEADER], flow -> {
            ByteBuffer tuple = Netlink.attribute(flow.slice(HEADER, flow.limit() - HEADER), TUPLE_ORIG);
            ByteBuffer protocol = Netlink.attribute(tuple, TUPLE_PROTO);
            if (Netlink.attribute(protocol, PROTO_NUM).equals(UDP)) {
                int number = Short.toUnsignedInt(
                        Netlink.attribute(protocol, PROTO_DST_PORT).getShort());
                if (ports.stream().anyMatch(port -> port.value() == number && isTo(port, tuple))) {
                    byte[] copy = new byte[flow.limit()];
                    flow.get(0, copy);
                    stale.add(copy);
                }
            }
        });
        for (byte[] flow : stale) {
            Netlink.NETFILTER.delete(DELETE, flow);
        }
    }

    private static boolean isTo(AllocatedPort port, ByteBuffer tuple) {
        InetAddress host = port.hostIp().value();
        ByteBuffer destination = Netlink.attribute(
                Netlink.attribute(tuple, TUPLE_IP), port.hostIp().isIpv6() ? IP_V6_DST : IP_V4_DST);
        return host.isAnyLocalAddress()
                ? destination.hasRemaining()
                : destination.equals(ByteBuffer.wrap(host.getAddress()));
    }
}
