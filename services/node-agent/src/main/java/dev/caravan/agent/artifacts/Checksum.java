package dev.caravan.agent.artifacts;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A checksum is what a download must hash to. */
record Checksum(Type type, String hex) {
    enum Type {
        MD5("MD5", 32),
        SHA1("SHA-1", 40),
        SHA256("SHA-256", 64),
        SHA512("SHA-512", 128);

        private final String algorithm;
        private final int digits;

        Type(String algorithm, int digits) {
            this.algorithm = algorithm;
            this.digits = digits;
        }
    }

    private static final Pattern GNU = Pattern.compile("(?<sum>\\p{XDigit}++)\\s++\\*?(?<name>.+)");
    private static final Pattern BSD = Pattern.compile("\\w++ ?\\((?<name>.+)\\) ?= ?(?<sum>\\p{XDigit}++)");

    /** Reads {@code sha256:HEX}, or bare digits whose number tells the type. */
    static Checksum parse(String text) throws ArtifactFailure {
        String[] parts = text.strip().toLowerCase(Locale.ROOT).split(":", 2);
        String hex = parts[parts.length - 1];
        return Arrays.stream(Type.values())
                .filter(type -> parts.length == 1 || type.name().equalsIgnoreCase(parts[0]))
                .filter(type -> hex.length() == type.digits && hex.chars().allMatch(HexFormat::isHexDigit))
                .map(type -> new Checksum(type, hex))
                .findFirst()
                .orElseThrow(() -> ArtifactFailure.permanent(
                        "the checksum must be md5:, sha1:, sha256: or sha512: with all its hex digits, or file:URL"));
    }

    /** Finds a file's line in what {@code sha256sum} and its like print. */
    static Checksum find(String list, String name) throws ArtifactFailure {
        for (String line : list.replace("\uFEFF", "").lines().map(String::strip).toList()) {
            if (line.matches("\\p{XDigit}+")) {
                return parse(line);
            }
            for (Pattern form : List.of(GNU, BSD)) {
                Matcher found = form.matcher(line);
                if (found.matches() && ("/" + found.group("name")).endsWith("/" + name)) {
                    return parse(found.group("sum"));
                }
            }
        }
        throw ArtifactFailure.retryable("the checksum file has no line for \"" + name + "\"");
    }

    void verify(Path file) throws IOException {
        try {
            MessageDigest digest = MessageDigest.getInstance(type.algorithm);
            try (var out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
                Files.copy(file, out);
            }
            String actual = HexFormat.of().formatHex(digest.digest());
            if (!actual.equals(hex)) {
                throw ArtifactFailure.retryable("the checksum does not match: the download's "
                        + type.name().toLowerCase(Locale.ROOT) + " is " + actual + ", and " + hex + " was expected");
            }
        } catch (NoSuchAlgorithmException e) {
            throw ArtifactFailure.permanent("this node cannot compute a checksum of the type " + type);
        }
    }
}
