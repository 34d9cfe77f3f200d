package dev.caravan.model.tls;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * This class reads private keys in PEM form. The JDK knows only PKCS #8, but {@code consul tls} and OpenSSL write the
 * older EC and RSA forms.
 */
final class PemKeys {
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (EC |RSA |)PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final HexFormat HEX = HexFormat.of();

    private PemKeys() {}

    static PrivateKey read(String pem, PublicKey partner) throws GeneralSecurityException {
        Matcher key = KEY.matcher(pem);
        try {
            if (key.find()) {
                byte[] der = Base64.getMimeDecoder().decode(key.group(2));
                byte[] pkcs8 = key.group(1).isEmpty() ? der : wrap(der, partner);
                return KeyFactory.getInstance(partner.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            }
        } catch (IllegalArgumentException e) {
            throw new GeneralSecurityException("the key is damaged", e);
        }
        throw new GeneralSecurityException("the key is not an unencrypted key in PEM form");
    }

    /** PKCS #8 is a version, the algorithm as the public key gives it, and then the older form. */
    private static byte[] wrap(byte[] key, PublicKey partner) {
        byte[] info = partner.getEncoded();
        int start = info[1] >= 0 ? 2 : 2 + (info[1] & 0x7f);
        String algorithm = HEX.formatHex(info, start, start + 2 + info[start + 1]);
        return HEX.parseHex(element("30", "020100" + algorithm + element("04", HEX.formatHex(key))));
    }

    private static String element(String tag, String content) {
        int length = content.length() / 2;
        return tag
                + (length < 0x80 ? "" : length < 0x100 ? "81" : "82")
                + HEX.toHexDigits(length, length < 0x100 ? 2 : 4)
                + content;
    }
}
