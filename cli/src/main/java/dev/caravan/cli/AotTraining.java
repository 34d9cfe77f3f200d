package dev.caravan.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/**
 * This program is the run from which the launcher records the AOT cache: what is loaded here starts quickly afterwards.
 * Its arguments are the cache's name and a job file to validate. For the client's cache, it also lists the jobs of a
 * stand-in server.
 */
public final class AotTraining {
    private static final String JOBS = """
            HTTP/1.1 200 OK\r
            Connection: close\r
            \r
            [{"ID": "training", "JobSummary": {"Summary": {"web": {"Running": 1}}}}]""";

    private AotTraining() {}

    public static void main(String[] args) throws IOException {
        int status = Caravan.run("validate", "-var", "copies=3", args[1]) | Caravan.run("validate", args[1]);
        if (args[0].equals("client")) {
            try (var server = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
                Thread.ofPlatform().daemon().start(() -> answer(server));
                status |= Caravan.run("status", "--address", "127.0.0.1:" + server.getLocalPort());
            }
        }
        System.exit(status);
    }

    private static void answer(ServerSocket server) {
        try (Socket client = server.accept()) {
            client.getOutputStream().write(JOBS.getBytes(StandardCharsets.US_ASCII));
            client.shutdownOutput();
            client.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
