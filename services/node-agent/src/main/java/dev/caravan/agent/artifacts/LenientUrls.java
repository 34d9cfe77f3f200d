package dev.caravan.agent.artifacts;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** This class reads the addresses that a browser takes and {@link URI} refuses. What is escaped already stays so. */
final class LenientUrls {
    /** Brackets are left to an IPv6 host, and escaped after it. */
    private static final Pattern IPV6_HOST = Pattern.compile("(?:[A-Za-z]+:)?//(?:[^/?#]*@)?(\\[[\\p{XDigit}:.]+])");

    private static final Pattern NOT_ALLOWED = Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w\\-.~:/?@!$&'()*+,;=%]");
    private static final HexFormat PERCENT = HexFormat.of().withPrefix("%").withUpperCase();

    private LenientUrls() {}

    static URI parse(String written) throws URISyntaxException {
        return parse(written, StandardCharsets.UTF_8);
    }

    /** @param location a header's value, which holds one character for each byte that was sent */
    static URI resolve(URI from, String location) throws URISyntaxException {
        // URI.resolve would drop the last name of the path before a bare query.
        String reference = location.startsWith("?") ? from.toString().replaceFirst("\\?.*", "") + location : location;
        return from.resolve(parse(reference, StandardCharsets.ISO_8859_1));
    }

    /** The fragment is dropped, since no server is sent one. */
    private static URI parse(String written, Charset charset) throws URISyntaxException {
        String text = written.replaceFirst("(?s)#.*", "");
        var host = IPV6_HOST.matcher(text);
        return new URI(
                host.lookingAt()
                        ? escaped(text.substring(0, host.start(1)), charset)
                                + host.group(1)
                                + escaped(text.substring(host.end(1)), charset)
                        : escaped(text, charset));
    }

    private static String escaped(String text, Charset charset) {
        return NOT_ALLOWED
                .matcher(text)
                .replaceAll(found -> PERCENT.formatHex(found.group().getBytes(charset)));
    }
}
