package dev.caravan.hcl.go;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This class steps through the matches of a {@link GoRegex} in one text. */
public final class RegexMatches {
    private final Pattern pattern;
    private final Matcher matcher;
    private int end = -1;

    RegexMatches(Pattern pattern, Matcher matcher) {
        this.pattern = pattern;
        this.matcher = matcher;
    }

    /** As in Go, an empty match right after another match does not count. */
    public boolean next() {
        while (matcher.find()) {
            if (matcher.end() > end) {
                end = matcher.end();
                return true;
            }
        }
        return false;
    }

    public int start() {
        return matcher.start();
    }

    /** Returns the end of the last match, or 0 before the first. */
    public int end() {
        return Math.max(0, end);
    }

    public int groupCount() {
        return pattern.groupCount();
    }

    public Map<String, Integer> namedGroups() {
        return pattern.namedGroups();
    }

    /** Returns null if there is no such group, or it took no part in the match. */
    public @Nullable String group(int number) {
        return number > groupCount() ? null : matcher.group(number);
    }

    /** Fills in {@code $1}, {@code $name} and their forms with braces. A group that is not there gives nothing. */
    public void expand(String template, Consumer<String> out) {
        int copied = 0;
        for (int at = template.indexOf('$'); at >= 0; at = template.indexOf('$', copied)) {
            out.accept(template.substring(copied, at));
            boolean braced = template.startsWith("${", at);
            int from = at + (braced ? 2 : 1);
            int to = nameEnd(template, from);
            if (to == from || (braced && !template.startsWith("}", to))) {
                out.accept("$");
                copied = at + (template.startsWith("$$", at) ? 2 : 1);
            } else {
                String captured = group(number(template.substring(from, to)));
                out.accept(captured == null ? "" : captured);
                copied = to + (braced ? 1 : 0);
            }
        }
        out.accept(template.substring(copied));
    }

    private int number(String name) {
        boolean numbered = name.length() < 9 && name.chars().allMatch(c -> c >= '0' && c <= '9');
        return numbered ? Integer.parseInt(name) : namedGroups().getOrDefault(name, Integer.MAX_VALUE);
    }

    private static int nameEnd(String template, int from) {
        int to = from;
        while (to < template.length()
                && (Character.isLetterOrDigit(template.charAt(to)) || template.charAt(to) == '_')) {
            to++;
        }
        return to;
    }
}
