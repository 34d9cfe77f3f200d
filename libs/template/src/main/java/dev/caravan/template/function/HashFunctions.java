package dev.caravan.template.function;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.zip.Adler32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** These functions make hashes and random strings. */
final class HashFunctions {
    private HashFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        hash(table, "md5sum", "MD5");
        hash(table, "sprig_sha1sum", "SHA-1");
        hash(table, "sha256Hex sprig_sha256sum", "SHA-256");
        hash(table, "sprig_sha512sum", "SHA-512");
        table.string("hmacSHA256Hex", 2, HashFunctions::hmac);
        table.string("sprig_adler32sum", 1, call -> {
            var sum = new Adler32();
            sum.update(ByteStrings.array(call.string(0)));
            return String.valueOf(sum.getValue());
        });

        random(table, "sprig_randAlpha", Character::isLetter);
        random(table, "sprig_randAlphaNum", Character::isLetterOrDigit);
        random(table, "sprig_randNumeric", Character::isDigit);
        random(table, "sprig_randAscii", _ -> true);
        table.string(
                "sprig_randBytes",
                1,
                call -> Base64.getEncoder()
                        .encodeToString(ByteStrings.array(draw(
                                call, call.integer(0), IntStream.range(0, 256).toArray()))));
        table.add("sprig_randInt", 2, call -> {
            if (call.integer(1) <= call.integer(0)) {
                throw new GoValueException("the second bound must be above the first");
            }
            return GoValue.ofInt(
                    call.integer(0) + call.context().random(Math.subtractExact(call.integer(1), call.integer(0))));
        });
        table.string("sprig_uuidv4", 0, HashFunctions::uuid);
    }

    static byte[] digest(String algorithm, String bytes) {
        try {
            return MessageDigest.getInstance(algorithm).digest(ByteStrings.array(bytes));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    private static void hash(TemplateFunctionTable table, String names, String algorithm) {
        table.string(names, 1, call -> {
            call.budget().steps(32);
            return HexFormat.of().formatHex(digest(algorithm, call.string(0)));
        });
    }

    /** Takes the message, then the key. */
    private static String hmac(FunctionCall call) {
        call.budget().steps(128);
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            // A key is padded with zeros, and Java refuses an empty one.
            mac.init(new SecretKeySpec(
                    ByteStrings.array(call.string(1).isEmpty() ? "\0" : call.string(1)), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(ByteStrings.array(call.string(0))));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HmacSHA256", e);
        }
    }

    private static void random(TemplateFunctionTable table, String name, IntPredicate wanted) {
        int[] alphabet = IntStream.rangeClosed(' ', '~').filter(wanted).toArray();
        table.string(name, 1, call -> draw(call, call.integer(0), alphabet));
    }

    private static String uuid(FunctionCall call) {
        String digits = draw(call, 30, "0123456789abcdef".chars().toArray());
        String variant = draw(call, 1, "89ab".chars().toArray());
        return digits.replaceFirst("(.{8})(.{4})(.{3})(.{3})", "$1-$2-4$3-" + variant + "$4-");
    }

    private static String draw(FunctionCall call, long count, int[] alphabet) {
        TextBuilder out = call.out();
        for (long i = 0; i < count; i++) {
            out.add((char) alphabet[(int) call.context().random(alphabet.length)]);
        }
        return out.toString();
    }
}
