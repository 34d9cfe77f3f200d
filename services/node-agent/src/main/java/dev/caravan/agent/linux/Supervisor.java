package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Exit;
import dev.caravan.agent.driver.Signal;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * This class is the connection to one run's supervisor. Its socket file is the run's claim, and stays until the run is
 * forgotten. Signals go through it and never by PID, so none can reach a stranger that was given a dead task's number.
 */
final class Supervisor {
    record Pids(long supervisor, long task) {}

    private final SupervisorLauncher launcher;
    private final String run;
    private final @Nullable SocketChannel channel;
    private final @Nullable Pids pids;

    private Supervisor(SupervisorLauncher launcher, String run, @Nullable SocketChannel channel, String greeting) {
        this.launcher = launcher;
        this.run = run;
        this.channel = channel;
        String[] words = greeting.split(" ", -1);
        pids = words.length == 3 ? new Pids(Long.parseLong(words[1]), Long.parseLong(words[2])) : null;
    }

    static Supervisor start(SupervisorLauncher launcher, String run, SupervisorRequest request)
            throws IOException, InterruptedException {
        SocketChannel channel = launcher.fork();
        try {
            send(channel, request.add("run", run).bytes());
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        String greeting = readLine(channel);
        if (greeting.startsWith("started")) {
            return new Supervisor(launcher, run, channel, greeting);
        }
        channel.close();
        return find(launcher, run)
                .orElseThrow(
                        () -> new IOException("no supervisor started; see " + launcher.folder() + "/supervisor.log"));
    }

    static boolean isClaimed(SupervisorLauncher launcher, String run) {
        return Files.exists(launcher.folder().resolve(run + ".sock"), LinkOption.NOFOLLOW_LINKS);
    }

    static Optional<Supervisor> find(SupervisorLauncher launcher, String run) throws IOException {
        if (!isClaimed(launcher, run)) {
            return Optional.empty();
        }
        try {
            SocketChannel channel = launcher.connect(run + ".sock");
            return Optional.of(new Supervisor(launcher, run, channel, readLine(channel)));
        } catch (ConnectException ended) {
            return Optional.of(new Supervisor(launcher, run, null, ""));
        }
    }

    /** Nothing if the run had ended when it was found. */
    Optional<Pids> pids() {
        return Optional.ofNullable(pids);
    }

    synchronized void signal(Signal signal) {
        try {
            if (channel != null) {
                send(channel, "%-8s".formatted(signal.name()).getBytes(StandardCharsets.US_ASCII));
            }
        } catch (IOException ended) {
            return;
        }
    }

    /** Waits until the supervisor has gone. There is no outcome if it was killed, or the machine went down. */
    Optional<Exit> awaitEnd() throws IOException {
        if (channel != null) {
            try (channel) {
                readLine(channel);
            }
        }
        return savedOutcome().map(outcome -> {
            if (!outcome.startsWith("exited ")) {
                return new Exit(127, 0, Exit.Cause.ORDINARY, outcome.substring("failed ".length()));
            }
            String[] words = outcome.split(" ", -1);
            int signal = Integer.parseInt(words[2]);
            var cause = words[3].equals("0") ? Exit.Cause.ORDINARY : Exit.Cause.INTERRUPTED;
            return new Exit(signal == 0 ? Integer.parseInt(words[1]) : 128 + signal, signal, cause, "");
        });
    }

    /** Why the command could not be run at all. */
    Optional<String> startError() throws IOException {
        return pids != null
                ? Optional.empty()
                : savedOutcome()
                        .filter(outcome -> outcome.startsWith("failed "))
                        .map(outcome -> outcome.substring("failed ".length()));
    }

    void forget() throws IOException {
        Files.deleteIfExists(file(".sock"));
        Files.deleteIfExists(file(".exit"));
    }

    private Optional<String> savedOutcome() throws IOException {
        try {
            return Optional.of(Files.readSymbolicLink(file(".exit")).toString());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private Path file(String suffix) {
        return launcher.folder().resolve(run + suffix);
    }

    private static void send(SocketChannel channel, byte[] bytes) throws IOException {
        for (var buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
            channel.write(buffer);
        }
    }

    /** A supervisor says one line at most, so nothing after it is lost. Empty once it has hung up. */
    private static String readLine(SocketChannel channel) throws IOException {
        var buffer = ByteBuffer.allocate(64);
        try {
            while (channel.read(buffer) > 0) {
                if (buffer.get(buffer.position() - 1) == '\n') {
                    return new String(buffer.array(), 0, buffer.position() - 1, StandardCharsets.US_ASCII);
                }
            }
            return "";
        } catch (SocketException reset) {
            return "";
        }
    }
}
