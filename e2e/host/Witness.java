import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sun.misc.Signal;

/** The witness is the {@code java} task of e2e/host-test, and does what {@code witness.sh} does. */
public class Witness {
    public static void main(String[] args) throws Exception {
        for (String name : List.of("USR1", "TERM", "INT")) {
            Signal.handle(new Signal(name), _ -> end("signal," + name, 2000, "stopped"));
        }
        Signal.handle(new Signal("HUP"), _ -> end("finishing", 0, "finished"));
        note("started");
        Thread.sleep(Long.MAX_VALUE);
    }

    private static void end(String first, long millis, String last) {
        try {
            note(first);
            Thread.sleep(millis);
            note(last + "," + Files.readString(Path.of(System.getenv("NOMAD_SECRETS_DIR"), "word")));
            System.exit(0);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static void note(String words) throws Exception {
        try (var socket = new Socket("10.99.0.1", 7000)) {
            String request = "GET /cgi-bin/note?" + System.getenv("WHO") + "," + words + " HTTP/1.0\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            socket.getInputStream().readAllBytes();
        }
    }
}
