package dev.caravan.hcl.diagnostic;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This class finds the name that a misspelt one was probably meant to be. */
public final class NearNames {
    private static final int LONGEST = 64;
    private static final int MOST_CANDIDATES = 500;

    private NearNames() {}

    /** Returns a hint of the form {@code did you mean "x"?}, or null if no name is near. */
    public static @Nullable String hint(String given, Collection<String> names) {
        return nearest(given, names)
                .map(name -> "did you mean " + Diagnostic.quote(name) + "?")
                .orElse(null);
    }

    public static Optional<String> nearest(String given, Collection<String> names) {
        if (given.length() > LONGEST) {
            return Optional.empty();
        }
        String wanted = given.toLowerCase(Locale.ROOT);
        int allowed = Math.clamp(wanted.length() / 3, 1, 3);
        String best = null;
        int bestScore = allowed + 2;
        for (String name : names.stream().limit(MOST_CANDIDATES).sorted().toList()) {
            int score = name.length() > LONGEST ? bestScore : score(wanted, name.toLowerCase(Locale.ROOT), allowed);
            if (score < bestScore) {
                best = name;
                bestScore = score;
            }
        }
        return Optional.ofNullable(best);
    }

    /**
     * A name that merely starts the same way, as "upper" does for "uppercase", ranks after every slip of the fingers.
     */
    private static int score(String a, String b, int allowed) {
        int edits = Math.abs(a.length() - b.length()) > allowed ? Integer.MAX_VALUE : edits(a, b);
        if (edits <= allowed) {
            return edits;
        }
        boolean prefix = Math.min(a.length(), b.length()) >= 3 && (a.startsWith(b) || b.startsWith(a));
        return prefix ? allowed + 1 : Integer.MAX_VALUE;
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
