package dev.caravan.scheduler.placement;

import com.google.re2j.Pattern;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.scheduler.constraints.NodeCondition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The node filter applies the rules that look at a node's description alone. */
final class NodeFilter {
    private final NodeRequirements wanted;
    private final List<Pattern> datacenters;
    private final Map<String, Boolean> datacenterMatches = new HashMap<>();
    private final List<NodeCondition> conditions;

    NodeFilter(NodeRequirements wanted) {
        this.wanted = wanted;
        datacenters = wanted.datacenters().stream().map(NodeFilter::glob).toList();
        conditions = wanted.constraints().stream()
                .map(each -> new NodeCondition(each.lTarget(), each.operand(), each.rTarget()))
                .toList();
    }

    private static Pattern glob(String text) {
        return Pattern.compile(
                Arrays.stream(text.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
    }

    /** Returns why the node takes no new allocation of the group, or null. */
    @Nullable
    Rejection rejection(Node node) {
        Rejection rejection = scope(node);
        if (rejection == null) {
            rejection = availability(node);
        }
        if (rejection == null) {
            rejection = constraints(node);
        }
        return rejection == null ? abilities(node) : rejection;
    }

    /**
     * Returns whether an allocation that runs there already may stay. A passing fault of the node is no reason to move
     * it.
     */
    boolean tolerates(Node node) {
        return scope(node) == null && constraints(node) == null && consul(node) == null;
    }

    boolean isInPool(Node node) {
        return NodePool.includes(wanted.pool(), node);
    }

    private @Nullable Rejection scope(Node node) {
        if (!isInPool(node)) {
            return new Rejection.OtherPool(wanted.pool());
        }
        boolean matches = datacenterMatches.computeIfAbsent(
                node.datacenter(), name -> datacenters.stream().anyMatch(glob -> glob.matches(name)));
        return matches ? null : new Rejection.OtherDatacenter(wanted.datacenters());
    }

    private static @Nullable Rejection availability(Node node) {
        if (node.status() != NodeStatus.READY) {
            return new Rejection.NotReady(node.status());
        }
        if (node.drainStrategy() != null) {
            return new Rejection.Draining();
        }
        return node.schedulingEligibility() == Eligibility.ELIGIBLE ? null : new Rejection.Ineligible();
    }

    private @Nullable Rejection constraints(Node node) {
        for (NodeCondition condition : conditions) {
            if (!condition.holds(node)) {
                return new Rejection.ConstraintUnmet(condition.toString());
            }
        }
        return null;
    }

    private @Nullable Rejection abilities(Node node) {
        // No agent offers devices.
        if (!wanted.devices().isEmpty()) {
            return new Rejection.DeviceMissing(wanted.devices().getFirst());
        }
        String lack = node.attributes().get(Node.DISK_SHORTAGE);
        if (lack != null) {
            return new Rejection.ShortOfDisk(lack);
        }
        for (String driver : wanted.drivers()) {
            DriverInfo info = node.drivers().get(driver);
            if (info == null || !info.detected() || !info.healthy()) {
                return new Rejection.DriverMissing(driver, info == null ? "" : info.healthDescription());
            }
        }
        for (String mode : wanted.networkModes()) {
            if (node.nodeResources().nodeNetworks().stream()
                    .noneMatch(network -> network.mode().equals(mode))) {
                return new Rejection.NetworkModeMissing(mode);
            }
        }
        Rejection rejection = volumes(node);
        if (rejection == null) {
            rejection = consul(node);
        }
        return rejection == null ? integrations(node) : rejection;
    }

    private @Nullable Rejection volumes(Node node) {
        for (NodeRequirements.Volume volume : wanted.volumes()) {
            HostVolume offered = node.hostVolumes().get(volume.source());
            if (volume.csi()) {
                return new Rejection.CsiVolume(volume.source());
            }
            if (offered == null) {
                return new Rejection.VolumeMissing(volume.source());
            }
            if (offered.readOnly() && volume.writes()) {
                return new Rejection.VolumeReadOnly(volume.source());
            }
        }
        return null;
    }

    private @Nullable Rejection integrations(Node node) {
        if (wanted.usesVault() && !node.attributes().containsKey("vault.configured")) {
            return new Rejection.VaultMissing();
        }
        MeshNeeds mesh = wanted.mesh();
        return mesh == null
                ? null
                : mesh.unmetBy(node.attributes()).map(Rejection.MeshUnmet::new).orElse(null);
    }

    private @Nullable Rejection consul(Node node) {
        return wanted.usesConsul() && node.consul() == null ? new Rejection.ConsulMissing() : null;
    }
}
