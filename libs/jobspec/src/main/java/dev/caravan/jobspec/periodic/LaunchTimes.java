package dev.caravan.jobspec.periodic;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.caravan.model.job.Periodic;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Launch times say when a periodic job is due. */
public final class LaunchTimes {
    private static final Map<String, String> MACROS = Map.of(
            "@YEARLY", "0 0 1 1 *",
            "@ANNUALLY", "0 0 1 1 *",
            "@MONTHLY", "0 0 1 * *",
            "@WEEKLY", "0 0 * * 0",
            "@DAILY", "0 0 * * *",
            "@HOURLY", "0 * * * *");

    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withSeconds()
            .and()
            .withMinutes()
            .and()
            .withHours()
            .and()
            .withDayOfMonth()
            .supportsL()
            .supportsW()
            .supportsLW()
            .and()
            .withMonth()
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .supportsHash()
            .supportsL()
            .and()
            .withYear()
            .withValidRange(1970, 2099)
            .and()
            .instance());

    private final List<ExecutionTime> expressions;
    private final ZoneId zone;

    /** Takes a block that has passed validation. */
    public LaunchTimes(Periodic periodic) {
        expressions = Stream.concat(Stream.of(periodic.spec()), periodic.specs().stream())
                .filter(text -> periodic.enabled() && !text.isEmpty())
                .map(LaunchTimes::parse)
                .toList();
        zone = periodic.timeZone().equals("Local")
                ? ZoneId.systemDefault()
                : ZoneId.of(periodic.timeZone(), ZoneId.SHORT_IDS);
    }

    /** Throws {@link IllegalArgumentException} for an expression whose times cannot be computed. */
    public static void check(String expression) {
        parse(expression).nextExecution(Instant.EPOCH.atZone(ZoneId.of("UTC")));
    }

    /** The first launch strictly after {@code instant}; empty if there will never be one. */
    public Optional<Instant> after(Instant instant) {
        ZonedDateTime from = instant.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
        return expressions.stream()
                .flatMap(expression -> expression.nextExecution(from).stream())
                .map(ZonedDateTime::toInstant)
                .min(Comparator.naturalOrder());
    }

    /** Nomad's sixth field is the year, and only with seven is the first one seconds. */
    private static ExecutionTime parse(String expression) {
        String upper = expression.strip().toUpperCase(Locale.ROOT);
        String text = MACROS.getOrDefault(upper, upper)
                .replace('?', '*')
                .replaceAll("([A-Z]{3})(?:[A-Z]*DAY|UARY|RUARY|CH|IL|E|Y|UST|TEMBER|OBER|EMBER)\\b", "$1");
        int fields = text.split("\\s+", -1).length;
        String whole = fields == 5 ? "0 " + text + " *" : fields == 6 ? "0 " + text : text;
        return ExecutionTime.forCron(PARSER.parse(whole));
    }
}
