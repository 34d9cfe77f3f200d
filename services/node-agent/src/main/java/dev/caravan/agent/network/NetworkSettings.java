package dev.caravan.agent.network;

import dev.caravan.model.net.IpRange;
import java.nio.file.Path;
import java.util.List;

/**
 * Network settings say where CNI is, and describe the bridge of {@code mode = "bridge"}.
 *
 * @param bridgeSubnets at most one of each family
 * @param namespaces where groups' namespaces are mounted
 * @param leases where the bridge's addresses are noted; agents on one machine must share it
 */
public record NetworkSettings(
        List<Path> pluginFolders,
        Path configFolder,
        String bridgeName,
        List<IpRange> bridgeSubnets,
        boolean hairpin,
        Path namespaces,
        Path leases) {}
