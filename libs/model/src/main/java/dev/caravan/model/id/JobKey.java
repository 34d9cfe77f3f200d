package dev.caravan.model.id;

/** A job key is a job's identity: two namespaces may each have a job of one name. */
public record JobKey(String namespace, String id) implements Comparable<JobKey> {
    @Override
    public int compareTo(JobKey other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : id.compareTo(other.id);
    }

    /** Names the job in a text that the readers of a namespace get, who may not know the jobs of others. */
    public String toldTo(String readersNamespace) {
        return namespace.equals(readersNamespace) ? "job " + this : "a job of another namespace";
    }

    @Override
    public String toString() {
        return namespace + "/" + id;
    }
}
