package dev.caravan.cli.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** The private files of a cluster hold its secrets, in a folder that only its owner can enter. */
public record PrivateFiles(ClusterSpec spec) {
    static final String FOLDER = "private";

    private static final String PASSWORD = "postgres-password";
    private static final String CLUSTER_TOKEN = "cluster-token";
    private static final String JOIN_TOKEN = "join-token";

    public String databasePassword() {
        return secret(PASSWORD);
    }

    /** The parts that start from now on keep other users out: the services show tokens, and Kafka and Consul are guarded. */
    public void issueTokens() {
        var _ = secret(JOIN_TOKEN);
        var _ = secret(CLUSTER_TOKEN);
    }

    /** Whether the cluster keeps the machine's other users out. */
    boolean hasTokens() {
        return Files.exists(folder().resolve(CLUSTER_TOKEN));
    }

    String kafkaPassword() {
        return secret("kafka-password");
    }

    String gossipKey() {
        return Base64.getEncoder()
                .encodeToString(secret("gossip-key").replace("-", "").getBytes(StandardCharsets.US_ASCII));
    }

    void forgetTokens() throws IOException {
        Files.deleteIfExists(folder().resolve(CLUSTER_TOKEN));
        Files.deleteIfExists(folder().resolve(JOIN_TOKEN));
    }

    /** Gives a service's settings for the tokens, or none if no tokens were issued. */
    Map<String, String> tokenSettings(Role role) {
        if (!hasTokens()) {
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

    /** Writes an argument file for a JVM, because every user of the machine can read a command line. */
    Path writeArguments(String name, List<String> arguments) {
        return write(name, arguments.stream().map(PrivateFiles::quoted).collect(Collectors.joining()));
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(folder().resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path folder() {
        try {
            return Files.createDirectories(
                    spec.folder().resolve(FOLDER),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes one line of the JVM's argument file. */
    private static String quoted(String argument) {
        String escaped = argument.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
        return '"' + escaped + "\"\n";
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
