package dev.caravan.agent.checks;

import dev.caravan.agent.http.HttpClients;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.workload.Probe;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * An HTTP probe makes one request on a new connection. The JDK's client will not do: it refuses a Host header, and
 * cannot check a certificate against another name than the URL's.
 */
final class HttpProbe {
    private HttpProbe() {}

    /** Any status below 400 passes, as for Nomad's own checks, so a redirect is not followed. */
    static ProbeResult run(Probe.Http probe) throws IOException, GeneralSecurityException {
        URI url = probe.url();
        try (var plain = new Socket()) {
            plain.connect(new InetSocketAddress(url.getHost(), url.getPort()));
            Socket socket = url.getScheme().equals("https") ? secure(plain, probe) : plain;
            socket.getOutputStream().write(request(probe));
            var answer = new BufferedReader(new InputStreamReader(
                    new ByteArrayInputStream(head(socket.getInputStream())), StandardCharsets.UTF_8));
            String first = Objects.requireNonNullElse(answer.readLine(), "");
            if (!first.matches("HTTP/\\d\\.\\d \\d{3}.*")) {
                return ProbeResult.critical("the answer from " + url.getAuthority() + " is not HTTP");
            }
            int code = Integer.parseInt(first, 9, 12, 10);
            String summary = "HTTP " + code + " from " + url.getAuthority();
            return new ProbeResult(code < 400 ? CheckStatus.PASSING : CheckStatus.CRITICAL, summary, first, code);
        }
    }

    /** Reads on to the end or the limit, so that a server is not cut off in the middle of a short answer. */
    private static byte[] head(InputStream in) throws IOException {
        var bytes = new ByteArrayOutputStream();
        byte[] buffer = new byte[Probes.OUTPUT_BYTES];
        while (bytes.size() < buffer.length
                && !bytes.toString(StandardCharsets.ISO_8859_1).contains("\n")) {
            int count = in.read(buffer);
            if (count < 0) {
                break;
            }
            bytes.write(buffer, 0, count);
        }
        return bytes.toByteArray();
    }

    private static byte[] request(Probe.Http probe) {
        URI url = probe.url();
        var headers = new TreeMap<String, List<String>>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Host", List.of(url.getRawAuthority()));
        headers.put("User-Agent", List.of("Caravan check"));
        headers.putAll(probe.headers());
        headers.put("Connection", List.of("close"));
        headers.put("Content-Length", List.of(Integer.toString(probe.body().getBytes(StandardCharsets.UTF_8).length)));
        var lines = new ArrayList<String>();
        String target = url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        lines.add((probe.method().isEmpty() ? "GET" : probe.method()) + " " + target + " HTTP/1.1");
        headers.forEach((name, values) -> values.forEach(value -> lines.add(name + ": " + value)));
        String head = lines.stream().map(line -> line.replaceAll("[\r\n]", " ")).collect(Collectors.joining("\r\n"));
        return (head + "\r\n\r\n" + probe.body()).getBytes(StandardCharsets.UTF_8);
    }

    private static Socket secure(Socket plain, Probe.Http probe) throws IOException, GeneralSecurityException {
        Probe.Tls tls = probe.tls();
        SSLContext context = tls.skipVerify() ? HttpClients.trustingAll() : SSLContext.getDefault();
        String name = tls.serverName().isEmpty() ? probe.url().getHost() : tls.serverName();
        var socket = (SSLSocket) context.getSocketFactory().createSocket(plain, name, plain.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        if (!tls.skipVerify()) {
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        }
        if (!tls.serverName().isEmpty()) {
            parameters.setServerNames(List.of(new SNIHostName(name)));
        }
        socket.setSSLParameters(parameters);
        return socket;
    }
}
