package dev.caravan.consul.diff;

import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.workload.Probe;
import dev.caravan.workload.ResolvedCheck;
import org.jspecify.annotations.Nullable;

/**
 * A held check is a check as a Consul agent holds it. Consul does not give its definition back, but its output shows
 * what it dialled.
 *
 * @param rewritten we have written the check since it began to show this target, so the target proves nothing
 */
public record HeldCheck(
        String name, String type, String notes, CheckStatus status, CheckOutput output, boolean rewritten) {

    /** Returns what Consul holds after a write: it keeps the status of a check that it knew. */
    static HeldCheck written(ResolvedCheck check, @Nullable HeldCheck before) {
        CheckStatus initial = statusOf(check.declared().initialStatus());
        return new HeldCheck(
                check.name(),
                typeOf(check.probe()),
                WantedService.notes(check),
                before == null ? initial : before.status(),
                before == null ? CheckOutput.NONE : before.output(),
                true);
    }

    /** Anything but a known good word is critical. */
    public static CheckStatus statusOf(String word) {
        return switch (word) {
            case "passing" -> CheckStatus.PASSING;
            case "warning" -> CheckStatus.WARNING;
            default -> CheckStatus.CRITICAL;
        };
    }

    HeldCheck after(@Nullable HeldCheck earlier) {
        boolean still = earlier != null
                && earlier.rewritten()
                && earlier.output().dialled().equals(output.dialled());
        return new HeldCheck(name, type, notes, status, output, still);
    }

    boolean matches(ResolvedCheck wanted) {
        // Consul names a check that has no name, and some versions give no type.
        return (wanted.name().isEmpty() || name.equals(wanted.name()))
                && (type.isEmpty() || type.equals(typeOf(wanted.probe())))
                && notes.equals(WantedService.notes(wanted))
                && (rewritten || !output.contradicts(wanted.probe()));
    }

    private static String typeOf(Probe probe) {
        return switch (probe) {
            case Probe.Http _ -> "http";
            case Probe.Tcp _ -> "tcp";
            case Probe.Grpc _ -> "grpc";
            case Probe.Script _, Probe.Withheld _ -> "ttl";
            case Probe.Alias _ -> "alias";
        };
    }
}
