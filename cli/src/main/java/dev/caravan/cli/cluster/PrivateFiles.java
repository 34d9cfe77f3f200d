package dev.caravan.cli.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.UUID;

/** The private files of a cluster hold its secrets, in a folder that only its owner can enter. */
public record PrivateFiles(ClusterSpec spec) {
    private static final String PASSWORD = "postgres-password";
    private static final String CLUSTER_TOKEN = "cluster-token";
    private static final String JOIN_TOKEN = "join-token";

    public String databasePassword() {
        return secret(PASSWORD);
    }

    /** The services that start from now on show tokens, and seal their Kafka records. */
    public void issueTokens() {
        var _ = secret(JOIN_TOKEN);
        var _ = secret(CLUSTER_TOKEN);
    }

    void forgetTokens() throws IOException {
        Files.deleteIfExists(folder().resolve(CLUSTER_TOKEN));
        Files.deleteIfExists(folder().resolve(JOIN_TOKEN));
    }

    /** Gives a service's settings for the tokens, or none if no tokens were issued. */
    Map<String, String> tokenSettings(Role role) {
        if (!Files.exists(folder().resolve(CLUSTER_TOKEN))) {
            return Map.of();
        }
        return role == Role.JOB_API
                ? Map.of(
                        "caravan.token",
                        secret(CLUSTER_TOKEN),
                        "caravan.join-token",
                        secret(JOIN_TOKEN),
                        "caravan.join-pools",
                        "all")
                : Map.of("caravan.token", secret(role == Role.NODE_AGENT ? JOIN_TOKEN : CLUSTER_TOKEN));
    }

    Path write(String name, String text) {
        try {
            Files.createDirectories(
                    folder(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return Files.writeString(folder().resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path folder() {
        return spec.folder().resolve("private");
    }

    /** The parts start side by side, and must all get the same secret. */
    private String secret(String name) {
        synchronized (PrivateFiles.class) {
            try {
                Path file = folder().resolve(name);
                return Files.readString(
                        Files.exists(file)
                                ? file
                                : write(name, UUID.randomUUID().toString()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
