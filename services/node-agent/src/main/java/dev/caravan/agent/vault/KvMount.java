package dev.caravan.agent.vault;

import java.util.stream.Stream;

/**
 * A KV mount is a mount of version 2 of the KV engine, whose API has a segment in its paths that people leave out.
 *
 * @param path with its final slash
 */
record KvMount(String path) {
    String forData(String secret) {
        return with("data/", secret);
    }

    String forListing(String folder) {
        return with("metadata/", folder);
    }

    private String with(String segment, String written) {
        // A path may start with a namespace, which the mount's own does not.
        int at = ("/" + written + "/").indexOf("/" + path);
        if (at < 0) {
            return written;
        }
        String rest = written.substring(Math.min(written.length(), at + path.length()));
        boolean spelled = Stream.of("data/", "metadata/", "subkeys/").anyMatch((rest + "/")::startsWith);
        return spelled ? written : written.substring(0, at) + path + segment + rest;
    }
}
