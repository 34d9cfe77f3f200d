package dev.caravan.consul.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.json.Digest;
import dev.caravan.workload.MeshRole;
import dev.caravan.workload.Registration;
import java.util.Comparator;
import java.util.Optional;

/**
 * A configuration entry is what Consul must hold for an ingress or terminating gateway. There is one for the whole
 * datacenter, so allocations of several versions, and several consul-sync processes, may want it differently: the
 * newest job's newest version wins.
 *
 * @param block the job's {@code ingress} or {@code terminating} block
 */
public record ConfigEntry(String kind, String name, Record block, Author author) {
    /** The author is the job version that wrote an entry. It is kept in the entry's meta. */
    public record Author(String cluster, String timeline, String job, long jobCreateIndex, long jobVersion) {
        public static final Comparator<Author> BY_AGE =
                Comparator.comparingLong(Author::jobCreateIndex).thenComparingLong(Author::jobVersion);
    }

    public sealed interface Step {
        record Leave(Optional<String> problem) implements Step {}

        /** @param readAt the entry's index when it was read, or 0 if there was none */
        record Put(long readAt) implements Step {}
    }

    private static final String DEFINITION = "caravan-definition";

    /** Returns empty unless the registration is a gateway's that has an entry. */
    public static Optional<ConfigEntry> of(Allocation allocation, WantedService entry) {
        Registration service = entry.service();
        if (!(service.mesh() instanceof MeshRole.Gateway gateway) || gateway.entry() == null) {
            return Optional.empty();
        }
        OwnerMarks marks = OwnerMarks.in(entry.meta()).orElseThrow();
        var author = new Author(
                marks.cluster(),
                marks.timeline(),
                allocation.namespace() + "/" + allocation.jobId(),
                allocation.jobCreateIndex(),
                allocation.jobVersion());
        return Optional.of(new ConfigEntry(service.kind(), service.name(), gateway.entry(), author));
    }

    public ObjectNode document() {
        ObjectNode document = settings().put("Kind", kind).put("Name", name);
        document.putObject("Meta")
                .put("caravan-cluster", author.cluster())
                .put("caravan-timeline", author.timeline())
                .put("caravan-job", author.job())
                .put("caravan-job-index", String.valueOf(author.jobCreateIndex()))
                .put("caravan-job-version", String.valueOf(author.jobVersion()))
                .put(DEFINITION, definition());
        return document;
    }

    public Step stepFrom(Optional<JsonNode> found) {
        if (found.isEmpty()) {
            return new Step.Put(0);
        }
        JsonNode held = found.get();
        JsonNode meta = held.path("Meta");
        var writer = new Author(
                meta.path("caravan-cluster").asText(),
                meta.path("caravan-timeline").asText(),
                meta.path("caravan-job").asText(),
                meta.path("caravan-job-index").asLong(),
                meta.path("caravan-job-version").asLong());
        boolean suits = SparseJson.covers(held, settings());
        if (!writer.cluster().equals(author.cluster())) {
            return leave(
                    !suits,
                    " differs from the job's, and is not this cluster's to change: make the two agree, or delete it"
                            + " with `consul config delete -kind " + kind + " -name " + name + "`");
        }
        if (suits && meta.path(DEFINITION).asText().equals(definition())) {
            return new Step.Leave(Optional.empty());
        }
        // Indexes of another timeline say nothing of which is newer.
        if (writer.timeline().equals(author.timeline()) && Author.BY_AGE.compare(writer, author) > 0) {
            return leave(
                    !writer.job().equals(author.job()),
                    " was written for the newer job " + writer.job() + ": give one of the gateways another name");
        }
        return new Step.Put(held.path("ModifyIndex").asLong());
    }

    private ObjectNode settings() {
        ObjectNode settings = SparseJson.of(block);
        IngressTls.moveToListeners(settings);
        return settings;
    }

    private Step leave(boolean wrong, String how) {
        return new Step.Leave(wrong ? Optional.of(this + how) : Optional.empty());
    }

    private String definition() {
        return Digest.ofValue(block).substring(0, 16);
    }

    @Override
    public String toString() {
        return "the " + kind + " configuration entry \"" + name + "\"";
    }
}
