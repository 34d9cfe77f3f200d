package dev.caravan.hcl.function;

import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueWeights;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;

/** This class writes JSON as Go does: compact, with sorted keys, and with HTML's special characters escaped. */
final class HclJsonWriter {
    private final StringBuilder out = new StringBuilder();

    private HclJsonWriter() {}

    static String of(Value value) {
        var json = new HclJsonWriter();
        json.write(value);
        return json.out.toString();
    }

    private void write(Value value) {
        switch (value) {
            case Value.Null _ -> out.append("null");
            case Value.Bool _, Value.Num _ -> out.append(value.asString());
            case Value.Str(String text) -> string(text);
            case ListValue seq -> members('[', seq.asList(), this::write, ']');
            case MapValue obj -> members('{', obj.asMap().entrySet(), this::entry, '}');
        }
    }

    private <T> void members(char open, Collection<T> members, Consumer<T> writer, char close) {
        out.append(open);
        String separator = "";
        for (T member : members) {
            out.append(separator);
            writer.accept(member);
            separator = ",";
        }
        out.append(close);
    }

    private void entry(Map.Entry<String, Value> entry) {
        string(entry.getKey());
        out.append(':');
        write(entry.getValue());
    }

    private void string(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int simple = "\"\\\n\r\t\b\f".indexOf(c);
            if (simple >= 0) {
                out.append('\\').append("\"\\nrtbf".charAt(simple));
            } else if (c < ' ' || c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029) {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
            ValueWeights.check(ValueWeights.ofText(out.length()), 0);
        }
        out.append('"');
    }
}
