package dev.caravan.api.features.variables;

import dev.caravan.api.plumbing.http.Body;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.variable.VariableKey;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** A variable input is the body of a write to a variable, within Nomad's limits. No message quotes an item. */
public record VariableInput(Map<String, String> items, String lockId, Duration lockTtl, Duration lockDelay) {
    public static final int MAX_BYTES = 64 * 1024;

    private static final Pattern PATH = Pattern.compile("[a-zA-Z0-9_~/-]{1,128}");
    private static final Pattern RESERVED = Pattern.compile("nomad(/.*)?");
    private static final Pattern OPEN = Pattern.compile("nomad/(jobs(/.*)?|job-templates/[^/]+)");
    private static final Duration DEFAULT_LOCK_TIME = Duration.ofSeconds(15);
    private static final Duration SHORTEST_TTL = Duration.ofSeconds(10);
    private static final Duration LONGEST_LOCK_TIME = Duration.ofHours(24);

    public static VariableInput of(Body body) {
        Map<String, String> items = body.textMap("Items");
        long size = items.entrySet().stream()
                .mapToLong(item -> bytes(item.getKey()) + bytes(item.getValue()))
                .sum();
        if (size > MAX_BYTES) {
            throw Refusal.invalid(
                    "Items: the keys and values are %d bytes, and the limit is %d".formatted(size, MAX_BYTES));
        }
        Body lock = body.object("Lock");
        return new VariableInput(
                items, lock.text("ID"), time(lock, "TTL", SHORTEST_TTL), time(lock, "LockDelay", Duration.ZERO));
    }

    /** @throws Refusal unless a variable may be written there */
    public static VariableKey writable(String namespace, String path) {
        if (namespace.equals("*")) {
            throw Refusal.invalid("namespace: a variable is written to one namespace, not to \"*\"");
        }
        if (!PATH.matcher(path).matches()) {
            throw Refusal.invalid("invalid path: a variable's path is 1 to 128 letters, digits and the marks - _ ~ /");
        }
        if (RESERVED.matcher(path).matches() && !OPEN.matcher(path).matches()) {
            throw Refusal.invalid(
                    "invalid path \"" + path
                            + "\": under nomad/, only nomad/jobs, what is below it, and nomad/job-templates/NAME can be written");
        }
        return new VariableKey(namespace, path);
    }

    @Override
    public String toString() {
        return "a variable's items";
    }

    private static Duration time(Body lock, String name, Duration least) {
        String text = lock.text(name);
        Duration time = text.isEmpty()
                ? DEFAULT_LOCK_TIME
                : Durations.parse(text)
                        .orElseThrow(() -> Refusal.invalid("Lock." + name + ": must be a duration, such as 15s"));
        if (time.compareTo(least) < 0 || time.compareTo(LONGEST_LOCK_TIME) > 0) {
            throw Refusal.invalid("Lock.%s: must be from %s to 24h".formatted(name, Durations.format(least)));
        }
        return time;
    }

    private static long bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
