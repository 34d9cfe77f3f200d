package dev.caravan.template.encoding;

import dev.caravan.hcl.go.AbstractYamlReader;
import dev.caravan.template.syntax.GoLiterals;
import dev.caravan.template.value.GoValue;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** This class decides what a scalar without quotes means in YAML 1.1. */
final class YamlScalars {
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");

    private YamlScalars() {}

    static GoValue resolve(String bytes) {
        if (AbstractYamlReader.isNull(bytes)) {
            return GoValue.Nothing.NIL;
        } else if (AbstractYamlReader.truth(bytes).isPresent()) {
            return GoValue.of(AbstractYamlReader.truth(bytes).orElseThrow());
        } else if (bytes.length() > 400 || "+-.0123456789".indexOf(bytes.charAt(0)) < 0) {
            return GoValue.of(bytes);
        }
        String digits = bytes.replace("_", "");
        OptionalLong whole = GoLiterals.integer(digits);
        if (whole.isPresent()) {
            return GoValue.ofInt(whole.getAsLong());
        }
        return switch (bytes) {
            case ".inf", ".Inf", ".INF", "+.inf" -> new GoValue.Real(Double.POSITIVE_INFINITY);
            case "-.inf", "-.Inf", "-.INF" -> new GoValue.Real(Double.NEGATIVE_INFINITY);
            case ".nan", ".NaN", ".NAN" -> new GoValue.Real(Double.NaN);
            default ->
                FLOAT.matcher(digits).matches() ? new GoValue.Real(Double.parseDouble(digits)) : GoValue.of(bytes);
        };
    }
}
