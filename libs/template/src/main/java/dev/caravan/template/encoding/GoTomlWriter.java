package dev.caravan.template.encoding;

import dev.caravan.template.format.GoFloats;
import dev.caravan.template.format.TimeLayout;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** This writer turns a map into TOML: its plain keys first, then its tables, each indented by its depth. */
public final class GoTomlWriter {
    private static final GoJsonWriter STRINGS = new GoJsonWriter(false, false);

    private final TextBuilder out;

    private GoTomlWriter(TextBuilder out) {
        this.out = out;
    }

    public static TextBuilder write(GoMap map, TextBuilder out) {
        new GoTomlWriter(out).table(map.entries(), "", 0);
        return out;
    }

    private void table(Map<String, GoValue> entries, String path, int depth) {
        out.budget().visit(depth);
        out.budget().steps(entries.size());
        entries.forEach((key, value) -> {
            if (!(value instanceof GoValue.Nothing) && asTable(value).isEmpty() && !isTables(value)) {
                out.repeat("  ", depth).add(key(key)).add(" = ");
                inline(value, depth);
                out.add('\n');
            }
        });
        entries.forEach((key, value) -> {
            if (isTables(value)) {
                for (GoValue item : ((GoValue.Seq) value).items()) {
                    section("[[", path + key(key), "]]", asTable(item).orElseThrow(), depth);
                }
            }
            asTable(value).ifPresent(inner -> section("[", path + key(key), "]", inner, depth));
        });
    }

    private void section(String open, String name, String close, Map<String, GoValue> entries, int depth) {
        out.add(!out.isEmpty() && (depth == 0 || open.length() == 2) ? "\n" : "");
        out.repeat("  ", depth).add(open).add(name).add(close).add('\n');
        table(entries, name + ".", depth + 1);
    }

    private void inline(GoValue value, int depth) {
        out.budget().visit(depth);
        switch (GoComparison.plain(value)) {
            case GoValue.Nothing _ -> throw new GoValueException("TOML cannot hold a nil within a list");
            case GoValue.Str string -> STRINGS.string(string.bytes(), out);
            case GoValue.Time time -> out.add(TimeLayout.format(time.value(), TimeLayout.RFC_3339_NANO));
            case GoValue.Real number -> {
                String digits = GoFloats.format(number.value(), 'g', -1).toLowerCase(Locale.ROOT);
                out.add(digits).add(digits.matches("-?\\d+") ? ".0" : "");
            }
            case GoValue.Seq list -> {
                out.add('[');
                for (int i = 0; i < list.items().size(); i++) {
                    out.add(i > 0 ? ", " : "");
                    inline(list.items().get(i), depth + 1);
                }
                out.add(']');
            }
            case GoMap _, GoValue.Struct _ -> {
                String gap = "";
                out.add('{');
                for (var entry : asTable(value).orElseThrow().entrySet()) {
                    out.add(gap).add(key(entry.getKey())).add(" = ");
                    inline(entry.getValue(), depth + 1);
                    gap = ", ";
                }
                out.add('}');
            }
            default -> ValuePrinter.print(value, out);
        }
    }

    private String key(String key) {
        var written = new TextBuilder(out.budget());
        if (key.matches("[A-Za-z0-9_-]+")) {
            written.add(key);
        } else {
            STRINGS.string(key, written);
        }
        return written.toString();
    }

    private boolean isTables(GoValue value) {
        if (!(value instanceof GoValue.Seq list && list.truth())) {
            return false;
        }
        out.budget().steps(list.items().size());
        return list.items().stream().allMatch(item -> asTable(item).isPresent());
    }

    private static Optional<Map<String, GoValue>> asTable(GoValue value) {
        return switch (GoComparison.plain(value)) {
            case GoMap map -> Optional.of(map.entries());
            case GoValue.Struct struct -> Optional.of(struct.fields());
            default -> Optional.empty();
        };
    }
}
