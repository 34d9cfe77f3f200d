package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.text.Texts;
import java.util.Locale;

/** This class puts each rejection into words, and says what a person can do about it. */
final class RejectionTexts {
    private static final int LONGEST_NAME = 300;

    private RejectionTexts() {}

    /** Returns the key in Nomad's metrics. Rejections with one key are shown as one reason. */
    static String key(Rejection rejection, String asker) {
        return switch (rejection) {
            case Rejection.OtherPool it -> "not in node pool " + it.wanted();
            case Rejection.OtherDatacenter it -> "not in datacenter " + String.join(" or ", it.wanted());
            case Rejection.NotReady it -> "the node is " + it.status().name().toLowerCase(Locale.ROOT);
            case Rejection.Ineligible _ -> "the node is ineligible for scheduling";
            case Rejection.Draining _ -> "the node is being drained";
            case Rejection.ConstraintUnmet it -> it.constraint();
            case Rejection.DriverMissing it -> "missing drivers: " + it.driver();
            case Rejection.NetworkModeMissing it -> "missing network mode " + it.mode();
            case Rejection.HostNetworkMissing it -> "missing host network " + it.name() + " for port " + it.portLabel();
            case Rejection.ShortOfDisk it -> "the node is short of disk: " + it.lack();
            case Rejection.ConsulMissing _ -> "missing Consul agent";
            case Rejection.VaultMissing _ -> "missing Vault";
            case Rejection.MeshUnmet it -> it.why();
            case Rejection.VolumeMissing it -> "missing host volume " + it.source();
            case Rejection.VolumeReadOnly it ->
                "host volume " + it.source() + " is read-only, and the group asks to write";
            case Rejection.CsiVolume it -> "CSI volume " + it.source() + ": CSI volumes are not supported";
            case Rejection.DeviceMissing it -> "missing device " + it.name();
            case Rejection.SharesHost _ -> "distinct_hosts";
            case Rejection.SharesProperty it ->
                "distinct_property: " + it.property() + "=" + it.value() + " is at its limit of " + it.limit();
            case Rejection.PropertyMissing it -> "distinct_property: " + it.property() + " is not set";
            case Rejection.Shortage it -> it.resource().key;
            case Rejection.Claimed it ->
                "its room is being freed for " + it.job().toldTo(asker) + ", of higher priority";
            case Rejection.PortReserved it ->
                "network: port " + it.port() + " is reserved (reserved_ports " + it.range() + ")";
            case Rejection.PortHeld it -> "network: port " + it.port() + " is held by " + describe(it.holder(), asker);
            case Rejection.PortHeldByForgotten it ->
                "network: port " + it.port() + " is held by allocation "
                        + it.holder().id() + " of "
                        + Texts.shortened(it.holder().jobKey().toldTo(asker), LONGEST_NAME)
                        + ", which the restored database does not know";
            case Rejection.PortWantedTwice it -> "network: port " + it.port() + " is taken by this job already";
            case Rejection.NoDynamicPort it ->
                "network: every dynamic port in " + it.first() + "-" + it.last() + " is reserved or held";
        };
    }

    /** Returns a sentence for the user, which for most rejections is the key. */
    static String text(Rejection rejection, String asker) {
        return switch (rejection) {
            case Rejection.ConstraintUnmet it -> "constraint " + it.constraint() + " is not met";
            case Rejection.DriverMissing it ->
                "driver " + it.driver() + " is not available" + (it.why().isEmpty() ? "" : ": " + it.why());
            case Rejection.ConsulMissing _ -> "the group has Consul services, and the node has no Consul agent";
            case Rejection.VaultMissing _ -> "the group has a vault block, and the node has no Vault";
            case Rejection.SharesHost _ -> "distinct_hosts: the node has an allocation of the job already";
            case Rejection.Shortage it ->
                "needs %d %s; the most free is %d, on %s"
                        .formatted(it.wanted(), it.resource().unit, Math.max(0, it.free()), it.nodeName());
            default -> key(rejection, asker);
        };
    }

    private static String describe(Allocation holder, String asker) {
        String state = holder.clientStatus().isTerminal()
                ? ", which has ended but is not yet confirmed gone from Consul"
                : holder.isLive() ? "" : ", which is stopping";
        return holder.jobKey().toldTo(asker) + state;
    }

    static String remedy(Rejection rejection) {
        return switch (rejection) {
            case Rejection.OtherPool _ -> "change the job's node_pool, or add a node to that pool";
            case Rejection.OtherDatacenter _ -> "change the job's datacenters, or add a node there";
            case Rejection.NotReady _ -> "start the node's agent, and check that it reaches Kafka";
            case Rejection.Ineligible _ -> "`caravan node NODE --eligible true`";
            case Rejection.ConstraintUnmet _ -> "relax the constraint, or give a node what it asks for";
            case Rejection.DriverMissing _ -> "enable the driver on a node";
            case Rejection.ShortOfDisk _ -> "make room on the disk of the agent's data folder, or add a node";
            case Rejection.NetworkModeMissing _ ->
                "install the CNI plugins, and for cni/NAME its configuration, on a node whose agent runs as root";
            case Rejection.HostNetworkMissing it -> "set caravan.node.host-networks." + it.name() + " on a node";
            case Rejection.ConsulMissing _ -> "set caravan.node.consul.url on a node, or use provider = \"nomad\"";
            case Rejection.Draining _ -> "add a node, or cancel the drain with `caravan drain NODE --cancel`";
            case Rejection.VaultMissing _ -> "set caravan.vault.address on a node";
            case Rejection.MeshUnmet _ -> "give a node what is named, or take that out of the connect block";
            case Rejection.VolumeMissing it -> "set caravan.node.host-volumes." + it.source() + ".path on a node";
            case Rejection.VolumeReadOnly _ ->
                "set read_only = true in the volume block, or make the node's volume writable";
            case Rejection.CsiVolume _ -> "mount the storage on the nodes, and use it as a volume of type \"host\"";
            case Rejection.DeviceMissing _ ->
                "no node offers devices: remove the device block, and choose the nodes with a constraint";
            case Rejection.Claimed _ -> "wait for that job to be placed, or add a node";
            case Rejection.SharesHost _, Rejection.PortWantedTwice _ -> "add a node, or lower the count";
            case Rejection.SharesProperty _ -> "raise the limit, lower the count, or add a node with another value";
            case Rejection.PropertyMissing _ -> "set the property on a node";
            case Rejection.Shortage _ -> "ask for less, stop other work, or add a node";
            case Rejection.PortReserved _ -> "choose another port, or take this one out of caravan.node.reserved.ports";
            case Rejection.PortHeld _ -> "choose another port, stop the job that holds it, or add a node";
            case Rejection.PortHeldByForgotten _ ->
                "stop that allocation with `nomad alloc stop`, or choose another port";
            case Rejection.NoDynamicPort _ -> "widen the node's dynamic ports, or reserve fewer of them";
        };
    }
}
