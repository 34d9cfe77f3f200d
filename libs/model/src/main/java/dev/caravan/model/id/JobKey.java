package dev.caravan.model.id;

/** A job key is a job's identity: two namespaces may each have a job of one name. */
public record JobKey(String namespace, String id) implements Comparable<JobKey> {
    @Override
    public int compareTo(JobKey other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : id.compareTo(other.id);
    }

    @Override
    public String toString() {
        return namespace + "/" + id;
    }
}
