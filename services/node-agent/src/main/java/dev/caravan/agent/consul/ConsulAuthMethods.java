package dev.caravan.agent.consul;

/** These are the names of the Consul auth methods that tasks and services log in with. */
public record ConsulAuthMethods(String tasks, String services) {
    /** This is Nomad's name for both, and the one that {@code caravan setup consul} makes. */
    public static final String DEFAULT_NAME = "nomad-workloads";

    public static final ConsulAuthMethods DEFAULT = new ConsulAuthMethods(DEFAULT_NAME, DEFAULT_NAME);
}
