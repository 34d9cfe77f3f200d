package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.store.AllocStore;
import dev.caravan.agent.alloc.store.SpecCache;
import dev.caravan.agent.budget.NodeBudget;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.SharedCores;
import dev.caravan.agent.feature.Features;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.agent.report.StatusSender;
import dev.caravan.model.node.Node;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The node services are the parts of the agent that all allocation runners share.
 *
 * @param node the node as it was last described
 */
public record NodeServices(
        Map<String, Driver> drivers,
        SharedCores sharedCores,
        GroupNetworks networks,
        AllocStore store,
        SecretFolders secrets,
        SpecCache specs,
        StatusSender statusSender,
        ConsulAgentClient consul,
        Features features,
        NodeBudget budget,
        Supplier<Node> node,
        StopTimeouts stopTimeouts) {}
