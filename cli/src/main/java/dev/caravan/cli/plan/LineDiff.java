package dev.caravan.cli.plan;

import java.util.ArrayList;
import java.util.List;

/** A line diff shows the changed lines of a text such as a template, with a few lines around them. */
final class LineDiff {
    private static final int CONTEXT = 2;

    /**
     * Past this many pairs of lines, the middle is shown as removed and added whole, since comparing takes quadratic
     * time.
     */
    private static final long MOST_PAIRS = 4_000_000;

    /** The type is as the API names it: Added, Deleted or None. */
    record Line(String type, String text) {}

    private LineDiff() {}

    static List<Line> of(String old, String next) {
        List<String> a = lines(old);
        List<String> b = lines(next);
        int head = 0;
        while (head < Math.min(a.size(), b.size()) && a.get(head).equals(b.get(head))) {
            head++;
        }
        int tail = 0;
        while (head + tail < Math.min(a.size(), b.size())
                && a.reversed().get(tail).equals(b.reversed().get(tail))) {
            tail++;
        }
        var all = new ArrayList<Line>();
        a.subList(0, head).forEach(text -> all.add(new Line("None", text)));
        compare(a.subList(head, a.size() - tail), b.subList(head, b.size() - tail), all);
        a.subList(a.size() - tail, a.size()).forEach(text -> all.add(new Line("None", text)));
        return nearChanges(all);
    }

    private static List<String> lines(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\n", -1));
    }

    private static void compare(List<String> a, List<String> b, List<Line> out) {
        if ((long) a.size() * b.size() > MOST_PAIRS) {
            a.forEach(text -> out.add(new Line("Deleted", text)));
            b.forEach(text -> out.add(new Line("Added", text)));
            return;
        }
        int[][] shared = new int[a.size() + 1][b.size() + 1];
        for (int i = a.size() - 1; i >= 0; i--) {
            for (int j = b.size() - 1; j >= 0; j--) {
                shared[i][j] = a.get(i).equals(b.get(j))
                        ? shared[i + 1][j + 1] + 1
                        : Math.max(shared[i + 1][j], shared[i][j + 1]);
            }
        }
        int i = 0;
        int j = 0;
        while (i < a.size() || j < b.size()) {
            if (i < a.size() && j < b.size() && a.get(i).equals(b.get(j))) {
                out.add(new Line("None", a.get(i++)));
                j++;
            } else if (j == b.size() || (i < a.size() && shared[i + 1][j] >= shared[i][j + 1])) {
                out.add(new Line("Deleted", a.get(i++)));
            } else {
                out.add(new Line("Added", b.get(j++)));
            }
        }
    }

    private static List<Line> nearChanges(List<Line> all) {
        var gap = new Line("None", "...");
        var shown = new ArrayList<Line>();
        for (int i = 0; i < all.size(); i++) {
            List<Line> around = all.subList(Math.max(0, i - CONTEXT), Math.min(all.size(), i + CONTEXT + 1));
            if (around.stream().anyMatch(line -> !line.type().equals("None"))) {
                shown.add(all.get(i));
            } else if (shown.isEmpty() || !shown.getLast().equals(gap)) {
                shown.add(gap);
            }
        }
        return shown;
    }
}
