package dev.caravan.cli.leftovers;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A leftover is a registration that Nomad made and left in Consul.
 *
 * @param health the worst status of its checks, or empty if it has none
 */
record Leftover(String node, String id, String service, String address, int port, String health, Holder heldBy) {
    /** A Consul agent puts back into the catalog whatever it holds, so this decides how an entry can be removed. */
    enum Holder {
        @JsonProperty("agent")
        AGENT("its agent"),
        @JsonProperty("catalog")
        CATALOG("the catalog alone"),
        @JsonProperty("unreached-agent")
        UNREACHED_AGENT("an agent that was not reached");

        final String text;

        Holder(String text) {
            this.text = text;
        }
    }
}
