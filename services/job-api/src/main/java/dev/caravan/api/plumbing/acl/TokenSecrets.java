package dev.caravan.api.plumbing.acl;

import dev.caravan.model.json.Digest;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * This class hashes and locks the secrets of tokens. Each is a random UUID, which cannot be guessed, so a fast hash is
 * enough.
 */
public final class TokenSecrets {
    private static final HexFormat HEX = HexFormat.of();

    private TokenSecrets() {}

    public static String hash(String secret) {
        return Digest.of(secret.getBytes(StandardCharsets.UTF_8));
    }

    /** @param key a secret that locks nothing else, so that it can serve as a one-time pad */
    public static String lock(String secret, String key) {
        return HEX.formatHex(padded(secret.getBytes(StandardCharsets.UTF_8), key));
    }

    public static String unlock(String locked, String key) {
        return new String(padded(HEX.parseHex(locked), key), StandardCharsets.UTF_8);
    }

    private static byte[] padded(byte[] uuid, String key) {
        byte[] pad = HEX.parseHex(hash("pad 1 " + key) + hash("pad 2 " + key));
        for (int i = 0; i < uuid.length; i++) {
            uuid[i] = (byte) (uuid[i] ^ pad[i]);
        }
        return uuid;
    }
}
