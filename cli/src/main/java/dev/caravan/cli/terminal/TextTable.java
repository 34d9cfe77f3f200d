package dev.caravan.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A text table prints rows in aligned columns. A cell that is a status takes that status's colour. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final boolean headed;

    /** With no headings, the table is a list of names and values. */
    public TextTable(String... headings) {
        headed = headings.length > 0;
        if (headed) {
            rows.add(List.of(headings));
        }
    }

    public TextTable row(Object... cells) {
        rows.add(
                Stream.of(cells).map(cell -> cell.toString().replace('\n', ' ')).toList());
        return this;
    }

    public void print(Terminal terminal) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        for (int r = 0; r < rows.size(); r++) {
            var line = new StringBuilder();
            for (int i = 0; i < rows.get(r).size(); i++) {
                String cell = rows.get(r).get(i);
                Style style = (headed ? r : i) == 0 ? Style.FAINT : Style.of(cell);
                line.append(terminal.paint(style, cell)).repeat(' ', widths[i] - cell.length() + 2);
            }
            terminal.out().println(line.toString().stripTrailing());
        }
    }
}
