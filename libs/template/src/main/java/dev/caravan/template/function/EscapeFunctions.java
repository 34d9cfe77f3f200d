package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.format.GoQuoting;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.TextBuilder;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;

/** These functions of Go's make text safe within HTML, JavaScript and URLs. */
final class EscapeFunctions {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private EscapeFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("html", 0, ANY, call -> escaped(call, EscapeFunctions::html));
        table.add("js", 0, ANY, call -> escaped(call, EscapeFunctions::js));
        table.add("urlquery", 0, ANY, call -> escaped(call, EscapeFunctions::query));
    }

    private static GoValue escaped(FunctionCall call, BiConsumer<String, TextBuilder> escaper) {
        List<GoValue> values = call.values().stream()
                .map(value -> value instanceof GoValue.Nothing ? GoValue.of("<no value>") : value)
                .toList();
        TextBuilder out = call.out();
        escaper.accept(ValuePrinter.printAll(values, call.out()).toString(), out);
        return out.value();
    }

    private static void html(String bytes, TextBuilder out) {
        bytes.chars().forEach(c -> {
            switch (c) {
                case 0 -> out.add(ByteStrings.ofCodePoint(0xFFFD));
                case '"' -> out.add("&#34;");
                case '\'' -> out.add("&#39;");
                case '&' -> out.add("&amp;");
                case '<' -> out.add("&lt;");
                case '>' -> out.add("&gt;");
                default -> out.add((char) c);
            }
        });
    }

    private static void js(String bytes, TextBuilder out) {
        for (int i = 0; i < bytes.length(); i += ByteStrings.width(bytes, i)) {
            int c = ByteStrings.codePoint(bytes, i);
            if ("\\'\"".indexOf(c) >= 0) {
                out.add('\\').add((char) c);
            } else if (c < ' ' || "<>&=".indexOf(c) >= 0 || (c > 0x7F && !GoQuoting.isPrintable(c))) {
                out.add("\\u").add(HEX.toHexDigits(c, c > 0xFFFFF ? 6 : c > 0xFFFF ? 5 : 4));
            } else {
                out.add(bytes, i, i + ByteStrings.width(bytes, i));
            }
        }
    }

    private static void query(String bytes, TextBuilder out) {
        bytes.chars().forEach(c -> {
            if (c == ' ') {
                out.add('+');
            } else if ((c < 0x80 && Character.isLetterOrDigit(c)) || "-_.~".indexOf(c) >= 0) {
                out.add((char) c);
            } else {
                out.add('%').add(HEX.toHexDigits((byte) c));
            }
        });
    }
}
