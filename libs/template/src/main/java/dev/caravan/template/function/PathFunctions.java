package dev.caravan.template.function;

import dev.caravan.hcl.go.SlashPaths;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** These functions take paths and URLs apart, as text. */
final class PathFunctions {
    private PathFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.string("sprig_clean sprig_osClean", 1, call -> SlashPaths.clean(path(call)));
        table.addPredicate(
                "sprig_isAbs sprig_osIsAbs", 1, call -> call.string(0).startsWith("/"));
        table.string("sprig_dir sprig_osDir", 1, call -> SlashPaths.dir(path(call)));
        table.string("sprig_base sprig_osBase", 1, call -> SlashPaths.base(call.string(0)));
        table.string("sprig_ext sprig_osExt", 1, call -> {
            String path = call.string(0);
            return path.lastIndexOf('.') > path.lastIndexOf('/') ? path.substring(path.lastIndexOf('.')) : "";
        });
        table.add("sprig_urlParse", 1, PathFunctions::parseUrl);
    }

    /** Pays for the parts that it is about to be cut into. */
    private static String path(FunctionCall call) {
        String path = call.string(0);
        call.budget().elements(2 * path.chars().filter(c -> c == '/').count());
        return path;
    }

    private static GoValue parseUrl(FunctionCall call) {
        try {
            var url = new URI(call.text(0));
            String authority = Objects.requireNonNullElse(url.getRawAuthority(), "");
            int at = authority.lastIndexOf('@');
            String host = authority.substring(at + 1);
            return new GoMap()
                    .put("scheme", part(url.getScheme()))
                    .put("userinfo", part(authority.substring(0, Math.max(0, at))))
                    .put("host", part(host))
                    .put("hostname", part(host.replaceFirst(":\\d*+$", "").replaceAll("[\\[\\]]", "")))
                    .put("path", part(url.getPath()))
                    .put("query", part(url.getRawQuery()))
                    .put("opaque", part(url.isOpaque() ? url.getRawSchemeSpecificPart() : ""))
                    .put("fragment", part(url.getFragment()));
        } catch (URISyntaxException _) {
            throw new GoValueException("this is not a URL");
        }
    }

    private static GoValue part(@Nullable String text) {
        return GoValue.of(text == null ? "" : ByteStrings.encode(text));
    }
}
