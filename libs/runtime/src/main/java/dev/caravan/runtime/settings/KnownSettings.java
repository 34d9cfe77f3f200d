package dev.caravan.runtime.settings;

import dev.caravan.hcl.diagnostic.NearNames;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The known settings are the names that a service declares, against which a misspelt name is found. */
public final class KnownSettings {
    /** @param meant a known name that is near, spelt in the same way */
    public record Unknown(String name, Optional<String> meant) {
        @Override
        public String toString() {
            return name + " is not a setting of this service"
                    + meant.map(it -> ": did you mean " + it + "?").orElse("");
        }
    }

    private static final String PROPERTY_PREFIX = "caravan.";
    private static final String VARIABLE_PREFIX = "CARAVAN_";

    private final List<String> names;

    /** @param names with {@code *} for a map's key, and {@code [*]} for a list's index */
    public KnownSettings(Collection<String> names) {
        this.names =
                names.stream().map(name -> name.replace("[*]", "")).distinct().toList();
    }

    /** Returns empty for a known property, and for one that is not Caravan's. */
    public Optional<Unknown> checkProperty(String given) {
        return unknown(given, given.replaceAll("\\[\\d+]", ""), PROPERTY_PREFIX, names);
    }

    public Optional<Unknown> checkVariable(String given) {
        List<String> spelt = names.stream()
                .map(name -> name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT))
                .toList();
        return unknown(given, given.replaceAll("_\\d+_$", ""), VARIABLE_PREFIX, spelt);
    }

    private static Optional<Unknown> unknown(String given, String plain, String prefix, List<String> known) {
        if (!plain.startsWith(prefix) || known.stream().anyMatch(name -> matches(name, plain))) {
            return Optional.empty();
        }
        List<String> endings = known.stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
        return Optional.of(new Unknown(
                given,
                NearNames.nearest(plain.substring(prefix.length()), endings).map(prefix::concat)));
    }

    private static boolean matches(String name, String given) {
        return name.contains("*") ? given.matches(Pattern.quote(name).replace("*", "\\E.+\\Q")) : name.equals(given);
    }
}
