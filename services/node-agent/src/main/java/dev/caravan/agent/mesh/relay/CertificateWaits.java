package dev.caravan.agent.mesh.relay;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * This class shortens a proxy's waits for its certificate and the roots. They name no time, so they last up to ten
 * minutes, and an old Consul counts them against its limit for that long after the proxy has ended.
 */
final class CertificateWaits {
    /** This covers the wait and the sixteenth that Consul adds. */
    static final Duration LONGEST = Duration.ofSeconds(12);

    private static final Pattern WITHOUT_TIME =
            Pattern.compile("GET /v1/agent/connect/ca/[^ ?]*\\?(?![^ ]*wait=)(?=[^ ]*index=[^ ]* HTTP/1)");
    private static final byte[] WAIT = "wait=10s&".getBytes(StandardCharsets.US_ASCII);
    private static final int LONGEST_LINE = 1024;

    private CertificateWaits() {}

    /** Returns empty unless these first bytes of a request are such a wait. */
    static Optional<ByteBuffer> shortened(ByteBuffer request) {
        Matcher line = WITHOUT_TIME.matcher(
                StandardCharsets.ISO_8859_1.decode(request.slice(0, Math.min(request.remaining(), LONGEST_LINE))));
        return line.lookingAt()
                ? Optional.of(ByteBuffer.allocate(request.remaining() + WAIT.length)
                        .put(request.slice(0, line.end()))
                        .put(WAIT)
                        .put(request.slice(line.end(), request.remaining() - line.end()))
                        .flip())
                : Optional.empty();
    }
}
