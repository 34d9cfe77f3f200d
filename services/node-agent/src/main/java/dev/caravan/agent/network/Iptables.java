package dev.caravan.agent.network;

import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each of these constants runs iptables for one family of addresses. */
enum Iptables {
    V4("iptables-restore"),
    V6("ip6tables-restore");

    /** Commands for one table, which take effect all together or not at all. */
    record Batch(String table, List<String> commands) {
        static Batch of(String table, String... commands) {
            return new Batch(table, List.of(commands));
        }
    }

    private static final String LOCK_WAIT_SECONDS = "60";

    private final String program;

    Iptables(String program) {
        this.program = program;
    }

    static Iptables of(IpAddress address) {
        return address.isIpv6() ? V6 : V4;
    }

    static Iptables of(IpRange subnet) {
        return subnet.isIpv6() ? V6 : V4;
    }

    void apply(Batch... batches) throws IOException, InterruptedException {
        Optional<String> complaint = run(batches);
        if (complaint.isPresent()) {
            throw new IOException(program + " failed: " + complaint.get());
        }
    }

    boolean accepts(Batch... batches) throws IOException, InterruptedException {
        return run(batches).isEmpty();
    }

    /** One process for all of them, which stops at the first that fails. Returns its complaint. */
    private Optional<String> run(Batch... batches) throws IOException, InterruptedException {
        String script = Stream.of(batches)
                .map(batch -> "*" + batch.table() + "\n" + String.join("\n", batch.commands()) + "\nCOMMIT\n")
                .collect(Collectors.joining());
        Process process = new ProcessBuilder(path(), "-w", LOCK_WAIT_SECONDS, "--noflush")
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(script.getBytes(StandardCharsets.UTF_8));
        } catch (IOException stoppedReading) {
            // Its output and its exit code say why.
        }
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return process.waitFor() == 0
                ? Optional.empty()
                : Optional.of(said.strip().replaceAll("\\s+", " "));
    }

    /** An ordinary PATH may lack the system's folders. */
    private String path() {
        return Stream.of("/usr/sbin/" + program, "/sbin/" + program)
                .filter(it -> new File(it).canExecute())
                .findFirst()
                .orElse(program);
    }
}
