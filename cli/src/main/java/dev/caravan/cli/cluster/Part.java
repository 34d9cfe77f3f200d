package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;
import java.util.Comparator;
import java.util.List;

/** A part is one process of a cluster. A service can have several, told apart by a number: {@code node-agent-2}. */
public record Part(Role role, int number) implements Comparable<Part> {
    public static final Part POSTGRES = new Part(Role.POSTGRES, 1);
    public static final Part KAFKA = new Part(Role.KAFKA, 1);
    public static final Part CONSUL = new Part(Role.CONSUL, 1);
    public static final Part JOB_API = new Part(Role.JOB_API, 1);
    public static final Part SCHEDULER = new Part(Role.SCHEDULER, 1);
    public static final Part CONSUL_SYNC = new Part(Role.CONSUL_SYNC, 1);
    public static final Part NODE_AGENT = new Part(Role.NODE_AGENT, 1);

    /** A whole cluster has at least these parts, one of each role. */
    public static final List<Part> ALL = List.of(POSTGRES, KAFKA, CONSUL, JOB_API, SCHEDULER, CONSUL_SYNC, NODE_AGENT);

    public static Part parse(String name) {
        for (Role role : Role.values()) {
            if (name.equals(role.label())) {
                return new Part(role, 1);
            }
            if (role.isService() && name.matches(role.label() + "-[1-9][0-9]?")) {
                return new Part(role, Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)));
            }
        }
        throw new CommandFailure("there is no part named \"" + name + "\": the parts are " + ALL
                + ", and further ones of a service, such as node-agent-2.");
    }

    @Override
    public int compareTo(Part other) {
        return Comparator.comparing(Part::role).thenComparingInt(Part::number).compare(this, other);
    }

    @Override
    public String toString() {
        return number == 1 ? role.label() : role.label() + "-" + number;
    }
}
