package dev.caravan.api.plumbing.acl;

import java.util.Comparator;

/** A glob is a name in which {@code *} stands for any text, slashes included. */
public record Glob(String text) {
    /** Of two that match one name, the greater is the closer: an exact one, or else the one that spells out more. */
    static final Comparator<Glob> CLOSENESS = Comparator.comparing(Glob::isExact)
            .thenComparingLong(Glob::spelled)
            .thenComparing(Glob::text, Comparator.reverseOrder());

    boolean matches(String name) {
        if (isExact()) {
            return text.equals(name);
        }
        String[] parts = text.split("\\*", -1);
        if (!name.startsWith(parts[0])) {
            return false;
        }
        int at = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            int found = name.indexOf(parts[i], at);
            if (found < 0) {
                return false;
            }
            at = found + parts[i].length();
        }
        String last = parts[parts.length - 1];
        return name.length() - at >= last.length() && name.endsWith(last);
    }

    private boolean isExact() {
        return text.indexOf('*') < 0;
    }

    private long spelled() {
        return text.chars().filter(c -> c != '*').count();
    }
}
