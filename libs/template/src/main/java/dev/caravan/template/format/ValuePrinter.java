package dev.caravan.template.format;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValue.Nothing;
import dev.caravan.template.value.RenderBudget;
import dev.caravan.template.value.TextBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value printer writes any value under one verb, as Go's fmt does. */
public final class ValuePrinter {
    private final FormatVerb verb;
    private final TextBuilder out;

    ValuePrinter(FormatVerb verb, TextBuilder out) {
        this.verb = verb;
        this.out = out;
    }

    /** Prints as {@code %v} does. */
    public static TextBuilder print(GoValue value, TextBuilder out) {
        if (value instanceof GoValue.Str string) {
            return out.add(string.bytes());
        }
        new ValuePrinter(FormatVerb.PLAIN, out).write(value, 0);
        return out;
    }

    public static String text(GoValue value, RenderBudget budget) {
        return print(value, new TextBuilder(budget)).toString();
    }

    /** Prints like {@code fmt.Sprint}, which puts a space between two values if neither is a string. */
    public static TextBuilder printAll(List<GoValue> values, TextBuilder out) {
        for (int i = 0; i < values.size(); i++) {
            boolean spaced =
                    i > 0 && !(values.get(i - 1) instanceof GoValue.Str || values.get(i) instanceof GoValue.Str);
            print(values.get(i), out.add(spaced ? " " : ""));
        }
        return out;
    }

    void write(GoValue value, int depth) {
        out.budget().visit(depth);
        if (verb.letter() == 'T') {
            verb.pad(value.type(), out);
            return;
        }
        String named = "vsqxX".indexOf(verb.letter()) >= 0 ? nameOf(value) : null;
        if (named != null) {
            verb.string(named, out);
        } else if (!fits(value, depth)) {
            out.add("%!").add(ByteStrings.ofCodePoint(verb.letter())).add('(');
            if (value instanceof Nothing) {
                out.add("<nil>");
            } else {
                new ValuePrinter(verb.as('v'), out.add(value.type()).add('=')).write(value, depth);
            }
            out.add(')');
        }
    }

    private boolean fits(GoValue value, int depth) {
        return switch (value) {
            case Nothing _ -> {
                String nil = depth > 0 && verb.isGoSyntax() ? "interface {}(nil)" : "<nil>";
                yield (verb.letter() == 'v' || depth > 0) && word(nil);
            }
            case GoValue.Bool bool -> (verb.letter() == 'v' || verb.letter() == 't') && word(bool.truth() + "");
            case GoValue.Int number -> verb.integer(number.value(), out);
            case GoValue.Real number -> verb.real(number.value(), out);
            case GoValue.Str string -> verb.string(string.bytes(), out);
            case GoValue.Time _ -> false;
            case GoValue.Seq list -> items(list, depth);
            case GoMap map -> entries(map, depth);
            case GoValue.Struct struct -> fields(struct, depth);
        };
    }

    private boolean word(String word) {
        verb.pad(word, out);
        return true;
    }

    private boolean items(GoValue.Seq list, int depth) {
        out.add(verb.isGoSyntax() ? list.type() + "{" : "[");
        String gap = "";
        for (GoValue item : list.items()) {
            out.add(gap);
            write(item, depth + 1);
            gap = gap();
        }
        out.add(verb.isGoSyntax() ? '}' : ']');
        return true;
    }

    private boolean entries(GoMap map, int depth) {
        out.add(verb.isGoSyntax() ? map.type() + "{" : "map[");
        String gap = "";
        for (Map.Entry<String, GoValue> entry : map.entries().entrySet()) {
            out.add(gap);
            write(GoValue.of(entry.getKey()), depth + 1);
            out.add(':');
            write(entry.getValue(), depth + 1);
            gap = gap();
        }
        out.add(verb.isGoSyntax() ? '}' : ']');
        return true;
    }

    private boolean fields(GoValue.Struct struct, int depth) {
        boolean labelled = verb.letter() == 'v' && (verb.has('+') || verb.has('#'));
        out.add(verb.isGoSyntax() ? struct.type() : "").add('{');
        String gap = "";
        for (Map.Entry<String, GoValue> field : struct.fields().entrySet()) {
            out.add(gap).add(labelled ? field.getKey() + ":" : "");
            write(field.getValue(), depth + 1);
            gap = gap();
        }
        out.add('}');
        return true;
    }

    private String gap() {
        return verb.isGoSyntax() ? ", " : " ";
    }

    /** Returns what the type's {@code String} method gives, if it has one. */
    private static @Nullable String nameOf(GoValue value) {
        return switch (value) {
            case GoValue.Struct struct -> struct.text();
            case GoValue.Time time -> TimeLayout.format(time.value(), "2006-01-02 15:04:05.999999999 -0700 MST");
            case GoValue.Int number ->
                switch (number.type()) {
                    case GoValue.Int.DURATION -> DurationText.format(number.value());
                    case GoValue.Int.MONTH -> TimeLayout.MONTHS.get((int) number.value() - 1);
                    case GoValue.Int.WEEKDAY -> TimeLayout.DAYS.get((int) number.value());
                    default -> null;
                };
            default -> null;
        };
    }
}
