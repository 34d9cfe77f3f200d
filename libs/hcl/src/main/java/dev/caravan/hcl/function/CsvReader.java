package dev.caravan.hcl.function;

import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;

/** The CSV reader reads RFC 4180 text whose first row names the columns. */
final class CsvReader {
    private final String text;
    private int position;

    private CsvReader(String text) {
        this.text = text;
    }

    static Value decode(Arguments args) {
        args.steps(2L * args.string(0).length());
        var csv = new CsvReader(args.string(0).replace("\r\n", "\n"));
        List<String> names = csv.row();
        if (names.isEmpty() || new HashSet<>(names).size() < names.size()) {
            throw args.invalid(0, "the first row must name each column once");
        }
        var rows = new ArrayList<Value>();
        for (List<String> cells = csv.row(); !cells.isEmpty(); cells = csv.row()) {
            if (cells.size() != names.size()) {
                throw args.invalid(
                        0, "row " + (rows.size() + 2) + " has " + cells.size() + " fields, not " + names.size());
            }
            var row = new HashMap<String, Value>();
            for (int i = 0; i < names.size(); i++) {
                row.put(names.get(i), Value.of(cells.get(i)));
            }
            rows.add(MapValue.object(row));
            args.budget().spend(rows.getLast().weight());
        }
        return ListValue.list(rows);
    }

    /** Returns an empty row at the end of the text. */
    private List<String> row() {
        while (text.startsWith("\n", position)) {
            position++;
        }
        var cells = new ArrayList<String>();
        if (position < text.length()) {
            do {
                cells.add(accept("\"") ? quoted() : plain());
            } while (accept(","));
        }
        return cells;
    }

    private String plain() {
        int start = position;
        while (!atCellEnd()) {
            position++;
        }
        return text.substring(start, position);
    }

    private String quoted() {
        var cell = new StringBuilder();
        while (position < text.length()) {
            if (accept("\"\"")) {
                cell.append('"');
            } else if (!accept("\"")) {
                cell.append(text.charAt(position++));
            } else if (atCellEnd()) {
                return cell.toString();
            } else {
                break;
            }
        }
        throw new ValueException("a quoted field is not closed properly");
    }

    private boolean atCellEnd() {
        return position >= text.length() || text.charAt(position) == ',' || text.charAt(position) == '\n';
    }

    private boolean accept(String wanted) {
        boolean found = text.startsWith(wanted, position);
        position += found ? wanted.length() : 0;
        return found;
    }
}
