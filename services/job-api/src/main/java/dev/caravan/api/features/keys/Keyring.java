package dev.caravan.api.features.keys;

import dev.caravan.api.store.Unavailable;
import dev.caravan.model.json.Digest;
import dev.caravan.model.keys.Sealed;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A keyring holds the keys of the key file, for AES-256-GCM. The first encrypts, and any decrypts. What is sealed is
 * bound to its subject, so that someone who can write to the database cannot move one variable's items to another
 * path.
 */
public final class Keyring {
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int ID_LENGTH = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String source;
    private final SequencedMap<String, SecretKey> keys = new LinkedHashMap<>();

    /**
     * @param source the file's name, for messages
     * @param text a key in Base64 on each line that is neither blank nor a {@code #} comment
     */
    public Keyring(String source, String text) {
        this.source = source;
        List<String> lines =
                text.replace("\uFEFF", "").lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                byte[] key = decode(lines.get(i), i + 1);
                keys.putIfAbsent(Digest.of(key).substring(0, ID_LENGTH), new SecretKeySpec(key, "AES"));
            }
        }
        if (keys.isEmpty()) {
            throw new Unavailable("the key file " + source + " holds no key");
        }
    }

    /** A line for a key file. */
    public static String newKey() {
        byte[] key = new byte[KEY_BYTES];
        RANDOM.nextBytes(key);
        return Base64.getEncoder().encodeToString(key);
    }

    public Sealed seal(byte[] plain, String subject) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        var first = keys.firstEntry();
        try {
            byte[] hidden = cipher(Cipher.ENCRYPT_MODE, first.getValue(), nonce, subject)
                    .doFinal(plain);
            byte[] box = ByteBuffer.allocate(NONCE_BYTES + hidden.length)
                    .put(nonce)
                    .put(hidden)
                    .array();
            return new Sealed(first.getKey(), Base64.getEncoder().encodeToString(box));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has AES-GCM", e);
        }
    }

    /** @throws Unavailable if its key is not here, or it was altered */
    public byte[] open(Sealed sealed, String subject) {
        SecretKey key = keyOf(sealed, subject);
        try {
            byte[] box = Base64.getDecoder().decode(sealed.box());
            return cipher(Cipher.DECRYPT_MODE, key, box, subject).doFinal(box, NONCE_BYTES, box.length - NONCE_BYTES);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new Unavailable(subject + " cannot be decrypted: its record in the database is damaged");
        }
    }

    /** @throws Unavailable unless this has the key that it was sealed with */
    public void requireKeyOf(Sealed sealed, String subject) {
        keyOf(sealed, subject);
    }

    /** Whether it is sealed with the key that encrypts now. */
    public boolean isCurrent(Sealed sealed) {
        return sealed.keyId().equals(keys.firstEntry().getKey());
    }

    public Sealed reseal(Sealed sealed, String subject) {
        return seal(open(sealed, subject), subject);
    }

    private SecretKey keyOf(Sealed sealed, String subject) {
        SecretKey key = keys.get(sealed.keyId());
        if (key == null) {
            throw new Unavailable(("%s is encrypted with key %s, but the key file %s holds only %s."
                            + " Nothing is lost: add that key to the file")
                    .formatted(subject, sealed.keyId(), source, String.join(", ", keys.keySet())));
        }
        return key;
    }

    /** @param box starts with the nonce */
    private static Cipher cipher(int mode, SecretKey key, byte[] box, String subject) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, box, 0, NONCE_BYTES));
        cipher.updateAAD(subject.getBytes(StandardCharsets.UTF_8));
        return cipher;
    }

    private byte[] decode(String line, int number) {
        byte[] key;
        try {
            key = Base64.getDecoder().decode(line);
        } catch (IllegalArgumentException notBase64) {
            key = new byte[0];
        }
        if (key.length != KEY_BYTES) {
            throw new Unavailable(
                    "line %d of the key file %s is not %d bytes in Base64, as `openssl rand -base64 %d` prints"
                            .formatted(number, source, KEY_BYTES, KEY_BYTES));
        }
        return key;
    }
}
