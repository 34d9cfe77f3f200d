package dev.caravan.template.encoding;

import dev.caravan.template.format.GoFloats;
import dev.caravan.template.format.TimeLayout;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * This writer turns values into JSON, byte for byte as Go's encoding/json does.
 *
 * @param escapesHtml whether {@code <}, {@code >} and {@code &} are escaped, as they are by default in Go
 */
public record GoJsonWriter(boolean pretty, boolean escapesHtml) {
    public TextBuilder write(GoValue value, TextBuilder out) {
        write(value, 0, out);
        return out;
    }

    private void write(GoValue value, int depth, TextBuilder out) {
        out.budget().visit(depth);
        switch (GoComparison.plain(value)) {
            case GoValue.Nothing _ -> out.add("null");
            case GoValue.Bool bool -> out.add(String.valueOf(bool.truth()));
            case GoValue.Int number -> out.add(String.valueOf(number.value()));
            case GoValue.Real number -> out.add(number(number.value()));
            case GoValue.Str string -> string(string.bytes(), out);
            case GoValue.Time time -> string(TimeLayout.format(time.value(), TimeLayout.RFC_3339_NANO), out);
            case GoValue.Seq list -> items(list.items(), depth, out);
            case GoMap map -> entries(map.entries(), depth, out);
            case GoValue.Struct struct -> entries(struct.fields(), depth, out);
        }
    }

    private void items(List<GoValue> items, int depth, TextBuilder out) {
        String gap = "";
        out.add('[');
        for (GoValue item : items) {
            write(item, depth + 1, line(depth + 1, out.add(gap)));
            gap = ",";
        }
        (items.isEmpty() ? out : line(depth, out)).add(']');
    }

    private void entries(Map<String, GoValue> entries, int depth, TextBuilder out) {
        String gap = "";
        out.add('{');
        for (Map.Entry<String, GoValue> entry : entries.entrySet()) {
            string(entry.getKey(), line(depth + 1, out.add(gap)));
            write(entry.getValue(), depth + 1, out.add(pretty ? ": " : ":"));
            gap = ",";
        }
        (entries.isEmpty() ? out : line(depth, out)).add('}');
    }

    private TextBuilder line(int depth, TextBuilder out) {
        return pretty ? out.add('\n').repeat("  ", depth) : out;
    }

    private static String number(double value) {
        if (!Double.isFinite(value)) {
            throw new GoValueException("JSON has no infinity and no NaN");
        }
        boolean plain = value == 0 || (Math.abs(value) >= 1e-6 && Math.abs(value) < 1e21);
        return GoFloats.format(value, plain ? 'f' : 'e', -1).replace("e-0", "e-");
    }

    void string(String bytes, TextBuilder out) {
        out.add('"');
        for (int i = 0; i < bytes.length(); i += ByteStrings.width(bytes, i)) {
            int c = ByteStrings.codePoint(bytes, i);
            int width = ByteStrings.width(bytes, i);
            int named = "\"\\\b\f\n\r\t".indexOf(c);
            boolean invalid = c == 0xFFFD && width == 1;
            if (named >= 0) {
                out.add('\\').add("\"\\bfnrt".charAt(named));
            } else if (c < ' ' || invalid || c == 0x2028 || c == 0x2029 || (escapesHtml && "<>&".indexOf(c) >= 0)) {
                out.add("\\u").add(HexFormat.of().toHexDigits((char) c));
            } else {
                out.add(bytes, i, i + width);
            }
        }
        out.add('"');
    }
}
