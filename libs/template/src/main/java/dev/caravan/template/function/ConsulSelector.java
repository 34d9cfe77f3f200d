package dev.caravan.template.function;

import dev.caravan.template.query.TemplateQuery.Scope;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A selector is a Consul function's {@code NAME?PARAMETERS@DATACENTER~NEAR|FILTER}. Any part may be absent. */
record ConsulSelector(String name, Scope scope, String filter) {
    private static final List<String> PARAMETERS = List.of("ns", "partition", "peer", "sameness-group");
    private static final int LONGEST = 2_000;

    /** A key may hold {@code ~} and {@code |}. */
    static ConsulSelector ofKey(String bytes) {
        ConsulSelector selector = parse(bytes, "@?");
        return new ConsulSelector(selector.name.replaceFirst("^/", ""), selector.scope, "");
    }

    static ConsulSelector ofCatalog(String bytes) {
        return parse(bytes, "|~@?");
    }

    /** Returns a name as it goes into a URL's path, where it must not lead to another endpoint. */
    static String path(String bytes) {
        if (bytes.length() > LONGEST) {
            throw new GoValueException("a name or path may be at most " + LONGEST + " bytes long");
        } else if (("/" + bytes + "/").contains("/../") || ("/" + bytes + "/").contains("/./")) {
            throw new GoValueException("a name or path cannot have \".\" or \"..\" as a part");
        }
        return ByteStrings.decode(bytes);
    }

    /** The tag is what comes before the last dot. */
    String tag() {
        return ByteStrings.encode(name.substring(0, Math.max(0, name.lastIndexOf('.'))));
    }

    String service() {
        String service = name.substring(name.lastIndexOf('.') + 1);
        if (service.contains("/")) {
            throw new GoValueException("a service's name cannot hold a slash");
        }
        return service;
    }

    private static ConsulSelector parse(String bytes, String marks) {
        String rest = path(bytes);
        String filter = "";
        var parameters = new HashMap<String, String>();
        for (int i = 0; i < marks.length(); i++) {
            int at = rest.indexOf(marks.charAt(i));
            String part = rest.substring(at + 1);
            if (at >= 0) {
                rest = rest.substring(0, at);
                switch (marks.charAt(i)) {
                    case '|' -> filter = part;
                    case '~' -> parameters.put("near", part);
                    case '@' -> parameters.put("dc", part);
                    default -> addParameters(part, parameters);
                }
            }
        }
        parameters.values().removeIf(String::isEmpty);
        return new ConsulSelector(path(ByteStrings.encode(rest)), new Scope(Map.copyOf(parameters)), filter);
    }

    private static void addParameters(String query, Map<String, String> parameters) {
        for (String pair : query.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2 || !PARAMETERS.contains(sides[0])) {
                throw new GoValueException("the parameters after \"?\" may be " + String.join(", ", PARAMETERS));
            }
            parameters.put(sides[0], sides[1]);
        }
    }
}
