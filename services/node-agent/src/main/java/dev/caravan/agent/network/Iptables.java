package dev.caravan.agent.network;

import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each of these constants runs iptables for one family of addresses. */
public enum Iptables {
    V4("iptables"),
    V6("ip6tables");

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

    public static Iptables of(IpAddress address) {
        return address.isIpv6() ? V6 : V4;
    }

    static Iptables of(IpRange subnet) {
        return subnet.isIpv6() ? V6 : V4;
    }

    @Nullable
    IpAddress addressOf(NetworkStatus group) {
        return this == V6 ? group.addressIpv6() : group.address();
    }

    public RuleSet read() throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder(path("-save")).redirectErrorStream(true).start();
        String said = outputOf(process);
        if (process.waitFor() != 0) {
            throw new IOException(program + "-save failed: " + oneLine(said));
        }
        return RuleSet.parse(this, said);
    }

    /** Removes some rules and adds others, in one run. */
    public void change(List<FirewallRule> removed, List<FirewallRule> added) throws IOException, InterruptedException {
        apply(Stream.concat(batches(removed, FirewallRule::delete), batches(added, FirewallRule::add))
                .toArray(Batch[]::new));
    }

    /** Asks iptables itself, which knows a rule however it is spelled. */
    public boolean holds(List<FirewallRule> rules) throws IOException, InterruptedException {
        return rules.stream().noneMatch(FirewallRule::isChain)
                && accepts(batches(rules, FirewallRule::check).toArray(Batch[]::new));
    }

    void apply(Batch... batches) throws IOException, InterruptedException {
        Optional<String> complaint = run(batches);
        if (complaint.isPresent()) {
            throw new IOException(program + "-restore failed: " + complaint.get());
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
        Process process = new ProcessBuilder(path("-restore"), "-w", LOCK_WAIT_SECONDS, "--noflush")
                .redirectErrorStream(true)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(script.getBytes(StandardCharsets.UTF_8));
        } catch (IOException stoppedReading) {
            // Its output and its exit code say why.
        }
        String said = outputOf(process);
        return process.waitFor() == 0 ? Optional.empty() : Optional.of(oneLine(said));
    }

    private static Stream<Batch> batches(List<FirewallRule> rules, Function<FirewallRule, String> command) {
        return rules.stream()
                .collect(Collectors.groupingBy(
                        FirewallRule::table, TreeMap::new, Collectors.mapping(command, Collectors.toList())))
                .entrySet()
                .stream()
                .map(table -> new Batch(table.getKey(), table.getValue()));
    }

    private static String outputOf(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private static String oneLine(String said) {
        return said.strip().replaceAll("\\s+", " ");
    }

    /** An ordinary PATH may lack the system's folders. */
    private String path(String suffix) {
        String name = program + suffix;
        return Stream.of("/usr/sbin/" + name, "/sbin/" + name)
                .filter(it -> new File(it).canExecute())
                .findFirst()
                .orElse(name);
    }
}
