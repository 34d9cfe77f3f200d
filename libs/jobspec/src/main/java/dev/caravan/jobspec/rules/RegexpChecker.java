package dev.caravan.jobspec.rules;

import dev.caravan.hcl.go.GoRegex;
import dev.caravan.hcl.go.MalformedTextException;
import dev.caravan.jobspec.draft.Phrases;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A regexp checker compiles the RE2 expressions of one job or filter, within a budget for them all. */
public final class RegexpChecker {
    private static final int LONGEST = 1_000;
    private static final int BUDGET = 100_000;

    private final Map<String, Optional<String>> verdicts = new HashMap<>();
    private long spent;

    public Optional<String> mistake(String regexp) {
        return verdicts.computeIfAbsent(regexp, this::judge);
    }

    private Optional<String> judge(String regexp) {
        if (regexp.length() > LONGEST) {
            return Optional.of("a regexp may be at most " + LONGEST + " characters long");
        }
        try {
            if (spent <= BUDGET) {
                GoRegex.compile(regexp, size -> spent += size);
            }
        } catch (MalformedTextException e) {
            return Optional.of(Phrases.quote(regexp) + ": " + e.reason());
        }
        return spent <= BUDGET
                ? Optional.empty()
                : Optional.of("with counted repeats written out, the regexps together may have at most " + BUDGET
                        + " elements");
    }
}
