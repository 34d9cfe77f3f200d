package dev.caravan.template.encoding;

import dev.caravan.template.format.GoQuoting;
import dev.caravan.template.format.TimeLayout;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.TextBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** This writer lays values out as Go's yaml.v2 does, except that it never folds a long line. */
public final class GoYamlWriter {
    /** This matches dates and sexagesimal numbers, which some readers would not take as strings. */
    private static final Pattern LOOKS_TYPED =
            Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([Tt ].*+)?|[-+]?\\d[\\d_]*+(:[0-5]?\\d){1,9}(\\.[\\d_]*+)?|<<");

    private static final Pattern NEEDS_QUOTES =
            Pattern.compile("^[ #,\\[\\]{}&*!|>'\"%@`]|^[-?:]( |$)|^(---|\\.\\.\\.)|: |:$| #| $");

    private final TextBuilder out;

    private GoYamlWriter(TextBuilder out) {
        this.out = out;
    }

    public static TextBuilder write(GoValue value, TextBuilder out) {
        new GoYamlWriter(out).node(GoComparison.plain(value), 0, 0);
        return out;
    }

    /** Starts where the line stands, and indents any further lines. */
    private void node(GoValue value, int indent, int depth) {
        out.budget().visit(depth);
        switch (value) {
            case GoValue.Nothing _ -> out.add("null");
            case GoValue.Str string -> string(string.bytes(), Math.max(2, indent), true);
            case GoValue.Time time -> out.add(TimeLayout.format(time.value(), TimeLayout.RFC_3339_NANO));
            case GoValue.Real number
            when !Double.isFinite(number.value()) ->
                out.add(Double.isNaN(number.value()) ? ".nan" : number.value() > 0 ? ".inf" : "-.inf");
            case GoValue.Seq list -> items(list.items(), indent, depth);
            case GoMap map -> entries(map.entries(), indent, depth);
            case GoValue.Struct struct -> {
                var fields = new LinkedHashMap<String, GoValue>();
                struct.fields().forEach((name, field) -> fields.put(name.toLowerCase(Locale.ROOT), field));
                entries(fields, indent, depth);
            }
            default -> ValuePrinter.print(value, out);
        }
    }

    private void items(List<GoValue> items, int indent, int depth) {
        out.add(items.isEmpty() ? "[]" : "");
        for (int i = 0; i < items.size(); i++) {
            (i == 0 ? out : line(indent)).add("- ");
            node(GoComparison.plain(items.get(i)), indent + 2, depth + 1);
        }
    }

    private void entries(Map<String, GoValue> entries, int indent, int depth) {
        out.add(entries.isEmpty() ? "{}" : "");
        boolean first = true;
        for (Map.Entry<String, GoValue> entry : entries.entrySet()) {
            if (!first) {
                line(indent);
            }
            first = false;
            string(entry.getKey(), indent, false);
            GoValue value = GoComparison.plain(entry.getValue());
            boolean list = value instanceof GoValue.Seq;
            int inner = list ? indent : indent + 2;
            out.add(':');
            if (value.truth() && (list || value instanceof GoMap || value instanceof GoValue.Struct)) {
                line(inner);
            } else {
                out.add(' ');
            }
            node(value, inner, depth + 1);
        }
    }

    private void string(String bytes, int indent, boolean mayBeBlock) {
        out.budget().steps(bytes.length() / 4);
        boolean printable = ByteStrings.decode(bytes).codePoints().allMatch(c -> c == '\n' || GoQuoting.isPrintable(c));
        boolean lines = bytes.contains("\n");
        boolean ragged = bytes.contains(" \n") || bytes.endsWith(" ") || bytes.endsWith("\n\n") || bytes.isBlank();
        if (printable && lines && mayBeBlock && !ragged) {
            block(bytes, indent);
        } else if (!printable
                || lines
                || !(YamlScalars.resolve(bytes) instanceof GoValue.Str)
                || LOOKS_TYPED.matcher(bytes).matches()) {
            GoQuoting.quote(bytes, '"', false, out);
        } else if (NEEDS_QUOTES.matcher(bytes).find()) {
            out.add('\'').add(bytes.replace("'", "''")).add('\'');
        } else {
            out.add(bytes);
        }
    }

    private void block(String bytes, int indent) {
        out.add('|').add(bytes.startsWith(" ") || bytes.startsWith("\n") ? "2" : "");
        out.add(bytes.endsWith("\n") ? "" : "-");
        bytes.lines().forEach(text -> line(text.isEmpty() ? 0 : indent).add(text));
    }

    private TextBuilder line(int indent) {
        return out.add('\n').repeat(" ", indent);
    }
}
