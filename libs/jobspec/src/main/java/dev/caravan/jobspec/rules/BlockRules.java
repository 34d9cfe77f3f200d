package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.schema.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * This class holds the checks that the rules of every block share. Bounds and choices are not among the rules: the
 * model declares those.
 */
abstract class BlockRules {
    final JobFindings findings;

    BlockRules(JobFindings findings) {
        this.findings = findings;
    }

    /** For fixed messages. One that quotes a value belongs behind an {@code if}, where a valid job does not build it. */
    final void require(boolean holds, Object block, String member, String message) {
        if (!holds) {
            findings.problem(block, member, message);
        }
    }

    final void required(String value, Object block, String member) {
        require(!value.isEmpty(), block, member, "is required");
    }

    final void atLeast(Duration least, Duration value, Object block, String member) {
        if (value.compareTo(least) < 0) {
            String found = value.isZero() ? "is required, and must be at least " : "must be at least ";
            findings.problem(block, member, found + Durations.format(least));
        }
    }

    final void shorter(Duration value, String otherName, Duration other, Object block, String member) {
        if (value.compareTo(other) >= 0) {
            findings.problem(
                    block,
                    member,
                    "%s must be shorter than %s, which is %s"
                            .formatted(Durations.format(value), otherName, Durations.format(other)));
        }
    }

    final <T> void distinct(List<T> blocks, Function<T, String> name, String member, String noun) {
        if (blocks.size() < 2) {
            return;
        }
        var seen = new HashSet<String>();
        for (T block : blocks) {
            String key = name.apply(block);
            if (!key.isEmpty() && !seen.add(key)) {
                findings.problem(Objects.requireNonNull(block), member, "duplicate " + noun + " " + Phrases.quote(key));
            }
        }
    }

    /** Names end up in paths, container names and log lines. */
    final void name(String name, int longest, Object block, String member) {
        required(name, block, member);
        if (name.length() > longest) {
            findings.problem(block, member, "must be at most " + longest + " characters long");
        }
        for (int i = 0; i < name.length(); i++) {
            require(!Character.isISOControl(name.charAt(i)), block, member, "cannot hold control characters");
        }
    }

    final void noNul(Map<String, String> entries, Object block, String member) {
        if (entries.isEmpty()) {
            return;
        }
        entries.forEach((key, value) -> {
            if (key.indexOf(0) >= 0 || value.indexOf(0) >= 0) {
                findings.problem(block, member, key, "cannot hold a NUL character, as no environment variable can");
            }
        });
    }
}
