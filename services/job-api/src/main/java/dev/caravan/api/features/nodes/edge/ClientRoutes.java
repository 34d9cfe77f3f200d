package dev.caravan.api.features.nodes.edge;

import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.plumbing.operations.edge.VertxRoute;
import dev.caravan.events.internal.DiskTransfer;
import dev.caravan.events.internal.InternalPaths;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** These are the operations that an agent answers, and that job-api only checks and passes on. */
@Singleton
class ClientRoutes implements VertxRoute.Handlers {
    @NamedSchema(shape = "{Data: string, File: string, Offset: integer, FileEvent: string}")
    interface FileFrame {}

    @NamedSchema(
            shape = "{Name: string, IsDir: boolean, Size: integer, FileMode: string, ModTime: string, "
                    + "ContentType: string}")
    interface FileInfo {}

    private final AgentProxy proxy;

    ClientRoutes(AgentProxy proxy) {
        this.proxy = proxy;
    }

    @VertxRoute("GET /v1/client/stats")
    @Requires(value = Permission.READ_NODES, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Read a node's use of resources", query = "node_id")
    @Returns(shape = "object")
    void nodeStats(RoutingContext routing) {
        proxy.toNamedNode(routing);
    }

    @VertxRoute("GET /v1/client/metrics")
    @Requires(value = Permission.READ_AGENT, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Read a node's and its tasks' meters, for Prometheus", query = "node_id")
    @Returns(as = Returns.As.TEXT)
    void nodeMetrics(RoutingContext routing) {
        proxy.toNamedNode(routing);
    }

    @VertxRoute("PUT /v1/client/gc")
    @Requires(value = Permission.WRITE_NODES, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Delete the folders of a node's ended allocations", query = "node_id")
    void collectNode(RoutingContext routing) {
        proxy.toNamedNode(routing);
    }

    @VertxRoute("GET /v1/client/gc")
    @Requires(
            value = Permission.WRITE_NODES,
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.ACTS})
    @Described(
            tag = "On a node",
            summary = "Delete the folders of a node's ended allocations, as Nomad's clients ask",
            query = "node_id")
    void collectNodeByGet(RoutingContext routing) {
        proxy.toNamedNode(routing);
    }

    @VertxRoute("PUT /v1/client/unknown/{id}/stop")
    @Requires(value = Permission.WRITE_NODES, traits = AccessRule.Trait.FORWARDED)
    @Described(
            tag = "On a node",
            summary = "Stop an allocation that runs on a node and that the database does not know",
            query = "node_id")
    void stopUnknown(RoutingContext routing) {
        proxy.toNamedNode(routing);
    }

    @VertxRoute("PUT /v1/client/allocation/{id}/gc")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = {Capability.SUBMIT_JOB, Capability.GC_ALLOCATION},
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.ACTS})
    @Described(tag = "On a node", summary = "Delete an ended allocation's folder")
    void collectAllocation(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/allocation/{id}/gc")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = {Capability.SUBMIT_JOB, Capability.GC_ALLOCATION},
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.ACTS})
    @Described(tag = "On a node", summary = "Delete an ended allocation's folder, as Nomad's clients ask")
    void collectAllocationByGet(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/allocation/{id}/stats")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.READ_JOB, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Read an allocation's use of resources")
    @Returns(shape = "object")
    void allocationStats(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/allocation/{id}/checks")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.READ_JOB, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Read the results of an allocation's checks")
    @Returns(shape = "<object>")
    void checks(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/allocation/{id}/consul")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.READ_JOB, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Read what Consul holds of an allocation")
    @Returns(shape = "object")
    void consul(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("PUT /v1/client/allocation/{id}/restart")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.ALLOC_LIFECYCLE, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Restart tasks in place")
    @Takes(shape = "{TaskName: string, AllTasks: boolean}")
    void restart(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("PUT /v1/client/allocation/{id}/signal")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.ALLOC_LIFECYCLE, traits = AccessRule.Trait.FORWARDED)
    @Described(tag = "On a node", summary = "Signal tasks")
    @Takes(shape = "{Task: string, Signal: string}")
    void signal(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/allocation/{id}/exec")
    @Requires(Permission.EXEC)
    @Described(
            tag = "On a node",
            summary = "Run a command, given as a JSON array, in a task",
            query = "task command tty:boolean ws_handshake:boolean")
    @Returns(as = Returns.As.WEBSOCKET)
    void exec(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/fs/ls/{id}")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = Capability.READ_FS,
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.STREAMS})
    @Described(tag = "On a node", summary = "List a folder of an allocation", query = "path")
    @Returns(value = FileInfo.class, shape = "[$]")
    void listFolder(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/fs/stat/{id}")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = Capability.READ_FS,
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.STREAMS})
    @Described(tag = "On a node", summary = "Describe a file", query = "path")
    @Returns(FileInfo.class)
    void describeFile(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/fs/cat/{id}")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = Capability.READ_FS,
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.STREAMS})
    @Described(tag = "On a node", summary = "Read a file", query = "path")
    @Returns(as = Returns.As.BYTES)
    void readFile(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/fs/readat/{id}")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = Capability.READ_FS,
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.STREAMS})
    @Described(tag = "On a node", summary = "Read part of a file", query = "path offset:integer limit:integer")
    @Returns(as = Returns.As.BYTES)
    void readPartOfFile(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/fs/stream/{id}")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = Capability.READ_FS,
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.STREAMS})
    @Described(tag = "On a node", summary = "Follow a file", query = "path offset:integer origin follow:boolean")
    @Returns(value = FileFrame.class, as = Returns.As.JSON_STREAM)
    void followFile(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET /v1/client/fs/logs/{id}")
    @Requires(
            value = Permission.ON_ALLOCATION,
            anyOf = {Capability.READ_LOGS, Capability.READ_FS},
            traits = {AccessRule.Trait.FORWARDED, AccessRule.Trait.STREAMS})
    @Described(
            tag = "On a node",
            summary = "Read or follow a task's stdout or stderr",
            query = "task type offset:integer origin follow:boolean plain:boolean")
    @Returns(value = FileFrame.class, as = Returns.As.JSON_STREAM)
    void logs(RoutingContext routing) {
        proxy.toNodeOfAllocation(routing);
    }

    @VertxRoute("GET " + InternalPaths.ROOT + DiskTransfer.PATH + "{id}")
    @Requires(Permission.SERVICE_OR_NODE)
    void disk(RoutingContext routing) {
        proxy.toDiskHolder(routing);
    }
}
