package dev.caravan.events.trust;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** This class computes HMAC-SHA-256, as text that is safe in JSON and in a header. */
public final class Hmac {
    static final int LENGTH = 43;
    private static final String ALGORITHM = "HmacSHA256";

    private Hmac() {}

    /** Compares in constant time, so that timing gives no secret away. */
    public static boolean same(String expected, String shown) {
        return MessageDigest.isEqual(bytes(expected), bytes(shown));
    }

    static String of(String key, String purpose) {
        return of(key, purpose, new byte[0], 0);
    }

    static String of(String key, String purpose, byte[] content, int length) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(bytes(key), ALGORITHM));
            mac.update(bytes(purpose + "\n"));
            mac.update(content, 0, length);
            return Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
