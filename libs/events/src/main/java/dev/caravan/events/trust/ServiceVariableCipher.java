package dev.caravan.events.trust;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.UnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * This cipher hides the values that a task's services take from its node, which may be secrets, while they are in Kafka.
 * Every node can read every other's assignments there. In a task's state, the member {@value #PLAIN} becomes
 * {@value #HIDDEN}: a nonce and the member's JSON under AES-GCM, in Base64.
 */
final class ServiceVariableCipher {
    private static final String PLAIN = "ServiceVariables";
    private static final String HIDDEN = "EncryptedServiceVariables";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String nodeKey;

    /** @param nodeKey of the node that the record is from or to */
    ServiceVariableCipher(String nodeKey) {
        this.nodeKey = nodeKey;
    }

    byte[] hide(byte[] json) {
        return replace(json, PLAIN, HIDDEN, values -> {
            byte[] nonce = new byte[NONCE_BYTES];
            RANDOM.nextBytes(nonce);
            byte[] secret = run(Cipher.ENCRYPT_MODE, nonce, Json.bytes(values));
            byte[] both = ByteBuffer.allocate(NONCE_BYTES + secret.length)
                    .put(nonce)
                    .put(secret)
                    .array();
            return Json.MAPPER.getNodeFactory().textNode(Base64.getEncoder().encodeToString(both));
        });
    }

    /** Throws {@link UncheckedIOException} if the values were hidden with another key. */
    byte[] reveal(byte[] json) {
        return replace(json, HIDDEN, PLAIN, text -> {
            byte[] both = Json.MAPPER.convertValue(text, byte[].class);
            byte[] secret = Arrays.copyOfRange(both, Math.min(NONCE_BYTES, both.length), both.length);
            return Json.read(run(Cipher.DECRYPT_MODE, Arrays.copyOf(both, NONCE_BYTES), secret), JsonNode.class);
        });
    }

    /** Nearly no record has the member, and those are passed on as they are. */
    private static byte[] replace(byte[] json, String from, String to, UnaryOperator<JsonNode> change) {
        if (!new String(json, StandardCharsets.ISO_8859_1).contains('"' + from + '"')) {
            return json;
        }
        JsonNode record = Json.read(json, JsonNode.class);
        for (JsonNode states : record.findValues("TaskStates")) {
            for (JsonNode state : states) {
                if (state instanceof ObjectNode task && task.has(from)) {
                    task.set(to, change.apply(task.remove(from)));
                }
            }
        }
        return Json.bytes(record);
    }

    private byte[] run(int mode, byte[] nonce, byte[] input) {
        try {
            byte[] key = Base64.getUrlDecoder().decode(Hmac.of(nodeKey, "service-variables"));
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new UncheckedIOException(new IOException("its service variables cannot be decrypted", e));
        }
    }
}
