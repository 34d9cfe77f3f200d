package dev.caravan.api.features.services;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Registration;
import java.util.List;

/** This record shows an instance of a service with {@code provider = "nomad"}. */
public record Instance(
        String id,
        String serviceName,
        String namespace,
        NodeId nodeId,
        String datacenter,
        String jobId,
        AllocId allocId,
        List<String> tags,
        String address,
        int port,
        long createIndex,
        long modifyIndex) {

    static Instance of(Registration service, Allocation allocation, Node node) {
        return new Instance(
                service.id().value(),
                service.name(),
                allocation.namespace(),
                node.id(),
                node.datacenter(),
                allocation.jobId(),
                allocation.id(),
                service.tags(),
                service.endpoint().host().toString(),
                service.endpoint().port(),
                allocation.createIndex(),
                allocation.registrationIndex());
    }

    /** Whether a client could tell them apart only by their indexes. */
    boolean isAlike(Instance other) {
        return id.equals(other.id)
                && serviceName.equals(other.serviceName)
                && datacenter.equals(other.datacenter)
                && tags.equals(other.tags)
                && address.equals(other.address)
                && port == other.port;
    }
}
