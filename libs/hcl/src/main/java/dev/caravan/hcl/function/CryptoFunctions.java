package dev.caravan.hcl.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.interfaces.RSAPrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.crypto.Cipher;

/** These functions make hashes and UUIDs, and decrypt with RSA. */
final class CryptoFunctions {
    private static final Map<String, String> NAMESPACES = Map.of(
            "dns", "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
            "url", "6ba7b811-9dad-11d1-80b4-00c04fd430c8",
            "oid", "6ba7b812-9dad-11d1-80b4-00c04fd430c8",
            "x500", "6ba7b814-9dad-11d1-80b4-00c04fd430c8");

    /** The header is DER for version 0, then the algorithm rsaEncryption. */
    private static final String PKCS8_HEADER = "020100300d06092a864886f70d0101010500";

    private static final int LONGEST_KEY = 8192;

    private CryptoFunctions() {}

    static void addTo(HclFunctionTable table) {
        Map.of("md5", "MD5", "sha1", "SHA-1", "sha256", "SHA-256", "sha512", "SHA-512")
                .forEach((name, algorithm) -> table.add(name, 1, args -> {
                    args.steps(20);
                    return Value.of(HexFormat.of()
                            .formatHex(digest(algorithm).digest(args.string(0).getBytes(UTF_8))));
                }));
        table.add("bcrypt", 1, 2, CryptoFunctions::bcrypt);
        table.add("rsadecrypt", 2, CryptoFunctions::rsaDecrypt);
        table.add("uuidv4", 0, CryptoFunctions::randomUuid);
        table.add("uuidv5", 2, CryptoFunctions::namedUuid);
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    private static Value bcrypt(Arguments args) {
        int cost = args.count() > 1 ? args.integer(1) : 10;
        if (cost < 4 || cost > 12) {
            throw args.invalid(1, "the cost must be from 4 to 12");
        }
        args.steps(300L << cost);
        var version = BCrypt.Version.VERSION_2A;
        byte[] hash = BCrypt.with(version, LongPasswordStrategies.truncate(version))
                .hash(cost, args.string(0).getBytes(UTF_8));
        return Value.of(new String(hash, UTF_8));
    }

    private static Value rsaDecrypt(Arguments args) {
        byte[] secret = args.as(0, value -> EncodingFunctions.base64(value.asString()));
        try {
            PrivateKey key = privateKey(args.string(1));
            long bits = ((RSAPrivateKey) key).getModulus().bitLength();
            args.steps(10_000 + bits * bits * bits / 500_000);
            Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
            cipher.init(Cipher.DECRYPT_MODE, key);
            return Value.of(EncodingFunctions.utf8(cipher.doFinal(secret)));
        } catch (GeneralSecurityException | ArithmeticException _) {
            throw new ValueException("the text cannot be decrypted with this key, which must be an RSA key in PEM");
        }
    }

    /** The JDK reads only PKCS #8, so the older "RSA PRIVATE KEY" form is wrapped in that. */
    private static PrivateKey privateKey(String pem) throws GeneralSecurityException {
        if (pem.length() > LONGEST_KEY) {
            throw new ValueException("the key is too long");
        }
        byte[] der = EncodingFunctions.base64(pem.lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("-----"))
                .collect(Collectors.joining()));
        if (pem.contains("BEGIN RSA PRIVATE KEY")) {
            String inner = PKCS8_HEADER
                    + "0482%04x".formatted(der.length)
                    + HexFormat.of().formatHex(der);
            der = HexFormat.of().parseHex("3082%04x".formatted(inner.length() / 2) + inner);
        }
        return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(der));
    }

    private static Value randomUuid(Arguments args) {
        args.steps(20);
        return Value.of(UUID.randomUUID().toString());
    }

    private static Value namedUuid(Arguments args) {
        args.steps(20);
        String namespace =
                NAMESPACES.getOrDefault(args.string(0), args.string(0)).replace("-", "");
        if (namespace.length() != 32 || !namespace.chars().allMatch(HexFormat::isHexDigit)) {
            throw args.invalid(0, "the namespace must be dns, url, oid, x500 or a UUID");
        }
        MessageDigest sha1 = digest("SHA-1");
        sha1.update(HexFormat.of().parseHex(namespace));
        byte[] hash = sha1.digest(args.string(1).getBytes(UTF_8));
        hash[6] = (byte) ((hash[6] & 0x0f) | 0x50);
        hash[8] = (byte) ((hash[8] & 0x3f) | 0x80);
        ByteBuffer bytes = ByteBuffer.wrap(hash);
        return Value.of(new UUID(bytes.getLong(), bytes.getLong()).toString());
    }
}
