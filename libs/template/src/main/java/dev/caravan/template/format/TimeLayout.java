package dev.caravan.template.format;

import dev.caravan.template.value.GoValueException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This class formats and parses times by Go's layouts, which show how they would write Mon Jan 2 15:04:05 MST 2006. */
public final class TimeLayout {
    public static final String RFC_3339 = "2006-01-02T15:04:05Z07:00";
    public static final String RFC_3339_NANO = "2006-01-02T15:04:05.999999999Z07:00";

    static final List<String> DAYS =
            List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");
    static final List<String> MONTHS = List.of(
            "January February March April May June July August September October November December".split(" ", -1));

    private static final int LONGEST = 1_000;
    private static final Pattern ELEMENT = Pattern.compile("January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|__2"
            + "|_2(?!006)|0[1-6]|15|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0{1,9}|9{1,9})(?!\\d)");

    private TimeLayout() {}

    public static String format(ZonedDateTime time, String layout) {
        return formatter(layout, time.getOffset().getTotalSeconds() == 0).format(time);
    }

    /** A time with no zone of its own is in UTC. */
    public static ZonedDateTime parse(String text, String layout) {
        try {
            TemporalAccessor read = formatter(layout, false).parse(text);
            var local = LocalDateTime.of(
                    Objects.requireNonNullElse(read.query(TemporalQueries.localDate()), LocalDate.of(0, 1, 1)),
                    Objects.requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
            return local.atZone(Objects.requireNonNullElse(read.query(TemporalQueries.zone()), ZoneOffset.UTC));
        } catch (DateTimeException _) {
            throw new GoValueException("the time does not fit the layout");
        }
    }

    public static ZonedDateTime parseRfc3339(String text) {
        return OffsetDateTime.parse(text).toZonedDateTime();
    }

    private static DateTimeFormatter formatter(String layout, boolean atGreenwich) {
        if (layout.length() > LONGEST) {
            throw new GoValueException("a layout may be at most " + LONGEST + " bytes long");
        }
        var builder = new DateTimeFormatterBuilder();
        int copied = 0;
        for (Matcher element = ELEMENT.matcher(layout); element.find(); copied = element.end()) {
            add(element.group(), builder.appendLiteral(layout.substring(copied, element.start())), atGreenwich);
        }
        return builder.appendLiteral(layout.substring(copied)).toFormatter(Locale.US);
    }

    private static void add(String element, DateTimeFormatterBuilder builder, boolean atGreenwich) {
        switch (element) {
            case "January" -> builder.appendPattern("MMMM");
            case "Jan" -> builder.appendPattern("MMM");
            case "Monday" -> builder.appendPattern("EEEE");
            case "Mon" -> builder.appendPattern("EEE");
            case "2006" -> builder.appendPattern("uuuu");
            case "06" -> builder.appendPattern("uu");
            case "002" -> builder.appendPattern("DDD");
            // Each gets a formatter of its own, since the builder breaks on a padded number between two others.
            case "__2" -> builder.append(DateTimeFormatter.ofPattern("pppD"));
            case "_2" -> builder.append(DateTimeFormatter.ofPattern("ppd"));
            case "15" -> builder.appendPattern("HH");
            case "1", "2", "3", "4", "5", "01", "02", "03", "04", "05" ->
                builder.appendPattern(String.valueOf("Mdhms".charAt(Integer.parseInt(element) - 1))
                        .repeat(element.length()));
            case "PM" -> builder.appendPattern("a");
            case "pm" -> builder.appendText(ChronoField.AMPM_OF_DAY, Map.of(0L, "am", 1L, "pm"));
            case "MST" -> {
                if (atGreenwich) {
                    builder.appendLiteral("UTC");
                } else {
                    builder.appendPattern("z");
                }
            }
            default -> addFractionOrOffset(element, builder);
        }
    }

    private static void addFractionOrOffset(String element, DateTimeFormatterBuilder builder) {
        int digits = element.length() - 1;
        if (element.charAt(0) == '-' || element.charAt(0) == 'Z') {
            String pattern =
                    "+HH" + element.substring(3).replaceFirst("00", "MM").replace("00", "SS");
            builder.appendOffset(pattern, element.charAt(0) == 'Z' ? "Z" : "+00" + element.substring(3));
        } else if (element.charAt(1) == '0') {
            builder.appendLiteral(element.charAt(0)).appendFraction(ChronoField.NANO_OF_SECOND, digits, digits, false);
        } else {
            builder.appendFraction(ChronoField.NANO_OF_SECOND, 0, digits, true);
        }
    }
}
