package dev.caravan.agent.linux;

import dev.caravan.agent.files.Disk;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The supervisor launcher is the agent's end of supervisor.pl, and owns the folder of supervisors' sockets and
 * outcomes.
 */
final class SupervisorLauncher implements AutoCloseable {
    /** A socket's path has room for 107 bytes. */
    private static final int LONGEST_PATH = 100;

    private static final List<String> PARTS =
            List.of("common", "etc", "root", "filter", "task", "logs", "run", "chores", "commands");

    private final Path folder;
    private final Path script;
    private final List<Path> cgroups;
    private @Nullable SocketChannel connection;
    private boolean closed;

    /** @param cgroups where supervisors are to live, away from the agent's own cgroup */
    SupervisorLauncher(Path folder, List<Path> cgroups) throws IOException {
        this.folder = Disk.folder(folder, 0700);
        this.cgroups = cgroups;
        script = folder.toAbsolutePath().resolve("supervisor.pl");
        Disk.folder(folder.resolve("supervisor"), 0700);
        for (String part : PARTS) {
            install("supervisor/" + part + ".pl");
        }
        install("supervisor.pl");
    }

    private void install(String name) throws IOException {
        try (var source = Objects.requireNonNull(SupervisorLauncher.class.getResourceAsStream("/" + name))) {
            Disk.replace(folder.resolve(name), source.readAllBytes());
        }
    }

    Path folder() {
        return folder;
    }

    /** Starts the launcher unless it runs. */
    synchronized void ensureRunning() throws IOException, InterruptedException {
        if (closed) {
            throw new IOException("the agent is stopping");
        }
        if (connection != null && connection.read(ByteBuffer.allocate(1)) == 0) {
            return;
        }
        hangUp();
        run("serve", Stream.concat(Stream.of(folder), cgroups.stream()).toList());
        connection = connect("launcher");
        connection.configureBlocking(false);
    }

    /** A connection to a new supervisor, which waits for its request. */
    SocketChannel fork() throws IOException, InterruptedException {
        ensureRunning();
        return connect("launcher");
    }

    SocketChannel connect(String name) throws IOException {
        Path socket = folder.resolve(name);
        if (socket.toString().getBytes(StandardCharsets.UTF_8).length <= LONGEST_PATH) {
            return SocketChannel.open(UnixDomainSocketAddress.of(socket));
        }
        Path shortcut = Files.createTempDirectory(Path.of("/tmp"), "caravan");
        try {
            return SocketChannel.open(
                    UnixDomainSocketAddress.of(Files.createSymbolicLink(shortcut.resolve("s"), socket)));
        } finally {
            Disk.deleteTree(shortcut);
        }
    }

    /** Makes or removes a mount, by one of the names in chores.pl. */
    void chore(String name, Object... operands) throws IOException, InterruptedException {
        ensureRunning();
        try (SocketChannel channel = connect("chores")) {
            Channels.newOutputStream(channel)
                    .write(new SupervisorRequest()
                            .add("chore", name)
                            .addAll("operand", List.of(operands))
                            .bytes());
            String answer = new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8).strip();
            if (!answer.equals("done")) {
                throw new IOException(answer.isEmpty() ? "no answer; see " + folder + "/supervisor.log" : answer);
            }
        }
    }

    /** Runs one of the script's verbs to its end. */
    private void run(String verb, List<Path> operands) throws IOException, InterruptedException {
        Process process = start(verb, operands);
        process.getOutputStream().close();
        String complaint = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(complaint.strip());
        }
    }

    Process start(String verb, List<Path> operands) throws IOException {
        var words = new ArrayList<>(List.of("perl", script.toString(), ProcFs.architecture(), verb));
        operands.forEach(each -> words.add(each.toString()));
        var builder = new ProcessBuilder(words);
        builder.environment().keySet().removeIf(name -> name.startsWith("PERL") || InheritedVariables.isSecret(name));
        builder.environment().put("LC_ALL", "C");
        return builder.start();
    }

    /** Ends the launcher. Supervisors go on. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        hangUp();
    }

    private void hangUp() throws IOException {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
