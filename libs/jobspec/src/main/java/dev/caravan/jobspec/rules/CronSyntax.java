package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.Phrases;
import dev.caravan.jobspec.periodic.LaunchTimes;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This class checks the syntax of a cron expression: five fields, then an optional year; with seven, the first is
 * seconds.
 */
final class CronSyntax {
    private static final Set<String> MACROS =
            Set.of("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@hourly");
    private static final Pattern SPAN = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,4}))?");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,4}");
    private static final Pattern WEEKDAY_OF_MONTH = Pattern.compile("(\\w+)(?:l|#[1-5])");

    private enum Field {
        SECOND(0, 59, ""),
        MINUTE(0, 59, ""),
        HOUR(0, 23, ""),
        DAY_OF_MONTH(1, 31, ""),
        MONTH(1, 12, "january february march april may june july august september october november december"),
        DAY_OF_WEEK(0, 7, "sunday monday tuesday wednesday thursday friday saturday"),
        YEAR(1970, 2099, "");

        final int min;
        final int max;
        final String names;

        Field(int min, int max, String names) {
            this.min = min;
            this.max = max;
            this.names = names;
        }

        boolean accepts(String item) {
            Matcher span = SPAN.matcher(item);
            return isSpecial(item)
                    || (span.matches() && isValue(span.group(1)) && isValue(span.group(2)) && isStep(span.group(3)));
        }

        private boolean isSpecial(String item) {
            if (this == DAY_OF_MONTH) {
                return item.equals("l")
                        || item.equals("lw")
                        || (item.endsWith("w") && isValue(item.substring(0, item.length() - 1)));
            }
            Matcher nth = WEEKDAY_OF_MONTH.matcher(item);
            return this == DAY_OF_WEEK && nth.matches() && isValue(nth.group(1));
        }

        private boolean isStep(@Nullable String step) {
            return step == null || (Integer.parseInt(step) >= 1 && Integer.parseInt(step) <= max);
        }

        private boolean isValue(@Nullable String value) {
            if (value == null) {
                return true;
            } else if (NUMBER.matcher(value).matches()) {
                return Integer.parseInt(value) >= min && Integer.parseInt(value) <= max;
            }
            return !names.isEmpty()
                    && Stream.of(names.split(" ", -1))
                            .anyMatch(name ->
                                    name.equals(value) || name.substring(0, 3).equals(value));
        }
    }

    private CronSyntax() {}

    static Optional<String> mistake(String expression) {
        String text = expression.strip().toLowerCase(Locale.ROOT);
        if (MACROS.contains(text)) {
            return Optional.empty();
        }
        String refusal = Phrases.quote(expression) + " is not a cron expression: ";
        String[] parts = text.split("\\s+", -1);
        if (parts.length < 5 || parts.length > 7) {
            return Optional.of(refusal + "it needs 5 to 7 fields, as in \"30 2 * * *\", or a name such as \"@daily\"");
        }
        for (int i = 0; i < parts.length; i++) {
            Field field = Field.values()[parts.length == 7 ? i : i + 1];
            for (String item : parts[i].split(",", -1)) {
                if (!field.accepts(item)) {
                    String name = field.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                    return Optional.of(refusal
                            + "%s does not suit the %s, which runs from %d to %d"
                                    .formatted(Phrases.quote(item), name, field.min, field.max));
                }
            }
        }
        try {
            LaunchTimes.check(expression);
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(refusal + e.getMessage());
        }
    }
}
