package dev.caravan.hcl.function;

import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueWeights;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;

/**
 * This class writes YAML in the layout that Nomad gives: block style, strings in quotes and folded past 80 columns, and
 * text of several lines as a literal block. The exact bytes matter, since they end up in templates that must not seem
 * changed.
 */
final class HclYamlWriter {
    private static final int WIDTH = 80;

    private final StringBuilder out = new StringBuilder();
    private int lineStart;

    private HclYamlWriter() {}

    static String of(Value value) {
        var yaml = new HclYamlWriter();
        yaml.write(value, value.depth() == 0 ? 2 : 0);
        yaml.newLine(0);
        boolean plain = value.depth() == 0 && !(value instanceof Value.Str);
        return yaml.out + (plain ? "...\n" : "");
    }

    /** Starts where the output stands. Further lines begin at {@code indent}. */
    private void write(Value value, int indent) {
        switch (value) {
            case Value.Null _ -> out.append("null");
            case Value.Bool _, Value.Num _ -> out.append(value.asString());
            // Parsers disagree about what an indentation hint means at the top of a document.
            case Value.Str(String text)
            when suitsBlock(text) && !(out.isEmpty() && needsHint(text)) -> block(text, indent);
            case Value.Str(String text) -> quoted(text, indent, true);
            case ListValue seq when seq.asList().isEmpty() -> out.append("[]");
            case MapValue obj when obj.asMap().isEmpty() -> out.append("{}");
            case ListValue seq -> sequence(seq.asList(), indent);
            case MapValue obj -> mapping(obj.asMap(), indent);
        }
    }

    private void sequence(List<Value> items, int indent) {
        for (int i = 0; i < items.size(); i++) {
            if (i > 0) {
                newLine(indent);
            }
            out.append("- ");
            write(items.get(i), indent + 2);
        }
    }

    private void mapping(SortedMap<String, Value> entries, int indent) {
        entries.forEach((key, value) -> {
            if (!key.equals(entries.firstKey())) {
                newLine(indent);
            }
            quoted(key, indent, false);
            out.append(':');
            boolean list = value instanceof ListValue && !value.asList().isEmpty();
            int inner = list ? indent : indent + 2;
            if (list || (value instanceof MapValue && !value.asMap().isEmpty())) {
                newLine(inner);
            } else {
                out.append(' ');
            }
            write(value, inner);
        });
    }

    private static boolean suitsBlock(String text) {
        return text.contains("\n")
                && !text.isBlank()
                && !text.contains(" \n")
                && !text.endsWith(" ")
                && text.codePoints().allMatch(c -> c == '\n' || isPrintable(c));
    }

    private static boolean needsHint(String text) {
        return text.startsWith(" ") || text.startsWith("\n");
    }

    private static boolean isPrintable(int c) {
        return (c >= ' ' && c < 0x7F) || (c >= 0xA0 && c <= 0xFFFD && c != 0xFEFF && c != 0x2028 && c != 0x2029);
    }

    private void block(String text, int indent) {
        out.append('|').append(needsHint(text) ? "2" : "");
        out.append(!text.endsWith("\n") ? "-" : text.endsWith("\n\n") || text.length() == 1 ? "+" : "");
        text.lines().forEach(line -> {
            newLine(line.isEmpty() ? 0 : indent);
            if (line.isEmpty()) {
                out.append('\n');
                lineStart = out.length();
            }
            out.append(line);
        });
    }

    private void quoted(String text, int indent, boolean folds) {
        out.append('"');
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            int simple = "\"\\\0\007\b\t\n\013\f\r\033".indexOf(c);
            boolean inside = i > 0 && i < text.length() - 1 && text.charAt(i - 1) != ' ';
            if (simple >= 0) {
                out.append('\\').append("\"\\0abtnvfre".charAt(simple));
            } else if (!isPrintable(c)) {
                String digits = HexFormat.of().withUpperCase().toHexDigits(c, c <= 0xFF ? 2 : c <= 0xFFFF ? 4 : 8);
                out.append(c <= 0xFF ? "\\x" : c <= 0xFFFF ? "\\u" : "\\U").append(digits);
            } else if (c == ' ' && folds && inside && out.length() - lineStart > WIDTH) {
                newLine(indent);
                out.append(text.charAt(i + 1) == ' ' ? "\\" : "");
            } else {
                out.appendCodePoint(c);
            }
            ValueWeights.check(ValueWeights.ofText(out.length()), 0);
        }
        out.append('"');
    }

    private void newLine(int indent) {
        if (out.length() > lineStart) {
            out.append('\n');
            lineStart = out.length();
        }
        out.repeat(' ', indent);
        ValueWeights.check(ValueWeights.ofText(out.length()), 0);
    }
}
