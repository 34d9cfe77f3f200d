package dev.caravan.template.function;

import dev.caravan.template.format.DurationText;
import dev.caravan.template.format.TimeLayout;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValue.Int;
import dev.caravan.template.value.GoValue.Time;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.ToLongFunction;

/** These functions work on times and durations. The local zone is UTC, so that every node renders alike. */
final class TemplateTimeFunctions {
    private TemplateTimeFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("timestamp", 0, 1, call -> {
            String layout = call.string(0, TimeLayout.RFC_3339);
            return GoValue.of(layout.equals("unix") ? "" + now(call).toEpochSecond() : format(call, now(call), layout));
        });
        table.add("sprig_now", 0, call -> new Time(now(call)));
        table.string("sprig_date", 2, call -> format(call, inZone(time(call, 1), "UTC"), call.string(0)));
        table.string(
                "sprig_dateInZone sprig_date_in_zone",
                3,
                call -> format(call, inZone(time(call, 1), call.string(2)), call.string(0)));
        table.string("sprig_htmlDate", 1, call -> format(call, inZone(time(call, 0), "UTC"), "2006-01-02"));
        table.string("sprig_unixEpoch", 1, call -> "" + time(call, 0).toEpochSecond());
        table.add("sprig_toDate sprig_mustToDate", 2, call -> {
            call.budget().steps(100 + 8L * call.string(0).length());
            return new Time(TimeLayout.parse(call.string(1), call.string(0)));
        });
        table.add(
                "sprig_dateModify sprig_date_modify sprig_mustDateModify sprig_must_date_modify",
                2,
                call -> new Time(time(call, 1).plusNanos(DurationText.parse(call.string(0)))));
        table.string("sprig_duration", 1, call -> seconds(call, TemplateNumberFunctions.parseInteger(call.printed(0))));
        table.string(
                "sprig_ago",
                1,
                call -> seconds(
                        call,
                        Duration.between(time(call, 0), now(call))
                                .plusMillis(500)
                                .toSeconds()));
        addMethods(table);
    }

    private static void addMethods(TemplateFunctionTable table) {
        table.method(Time.TYPE, "Format", 1, call -> GoValue.of(format(call, time(call, 0), call.string(1))));
        table.method(Time.TYPE, "UTC", 0, call -> new Time(inZone(time(call, 0), "UTC")));
        table.method(Time.TYPE, "Local", 0, call -> new Time(inZone(time(call, 0), "UTC")));
        table.method(Time.TYPE, "String", 0, call -> GoValue.of(call.printed(0)));
        table.method(Time.TYPE, "Time", 0, call -> call.get(0));
        table.method(Time.TYPE, "Add", 1, call -> new Time(time(call, 0).plusNanos(call.integer(1))));
        table.method(Time.TYPE, "AddDate", 3, call -> {
            ZonedDateTime time = time(call, 0);
            // Go carries a day that the month lacks into the next month.
            return new Time(time.withDayOfMonth(1)
                    .plusYears(call.clampedInt(1))
                    .plusMonths(call.clampedInt(2))
                    .plusDays(time.getDayOfMonth() - 1L + call.clampedInt(3)));
        });
        table.method(
                Time.TYPE,
                "Sub",
                1,
                call -> new Int(Duration.between(time(call, 1), time(call, 0)).toNanos(), Int.DURATION));
        table.method(Time.TYPE, "Before", 1, call -> GoValue.of(time(call, 0).isBefore(time(call, 1))));
        table.method(Time.TYPE, "After", 1, call -> GoValue.of(time(call, 0).isAfter(time(call, 1))));
        part(table, "Unix", "int64", ZonedDateTime::toEpochSecond);
        part(table, "UnixMilli", "int64", time -> time.toInstant().toEpochMilli());
        part(
                table,
                "UnixNano",
                "int64",
                time -> Duration.between(Instant.EPOCH, time.toInstant()).toNanos());
        part(table, "Year", "int", ZonedDateTime::getYear);
        part(table, "Month", Int.MONTH, ZonedDateTime::getMonthValue);
        part(table, "Day", "int", ZonedDateTime::getDayOfMonth);
        part(table, "YearDay", "int", ZonedDateTime::getDayOfYear);
        part(table, "Weekday", Int.WEEKDAY, time -> time.getDayOfWeek().getValue() % 7);
        part(table, "Hour", "int", ZonedDateTime::getHour);
        part(table, "Minute", "int", ZonedDateTime::getMinute);
        part(table, "Second", "int", ZonedDateTime::getSecond);
        table.method(Int.DURATION, "Hours", 0, call -> new GoValue.Real((double) call.integer(0) / 3.6e12));
        table.method(Int.DURATION, "Minutes", 0, call -> new GoValue.Real((double) call.integer(0) / 6e10));
        table.method(Int.DURATION, "Seconds", 0, call -> new GoValue.Real((double) call.integer(0) / 1e9));
    }

    private static void part(
            TemplateFunctionTable table, String name, String type, ToLongFunction<ZonedDateTime> part) {
        table.method(Time.TYPE, name, 0, call -> new Int(part.applyAsLong(time(call, 0)), type));
    }

    private static ZonedDateTime now(FunctionCall call) {
        return call.context().inputs().now().atZone(ZoneOffset.UTC);
    }

    private static ZonedDateTime time(FunctionCall call, int index) {
        return switch (call.get(index)) {
            case Time time -> time.value();
            case Int seconds -> Instant.ofEpochSecond(seconds.value()).atZone(ZoneOffset.UTC);
            default -> throw call.wrongType(index, "a time");
        };
    }

    /** As in Sprig, an unknown zone is UTC. */
    private static ZonedDateTime inZone(ZonedDateTime time, String zone) {
        try {
            return time.withZoneSameInstant(ZoneId.of(zone));
        } catch (DateTimeException _) {
            return time.withZoneSameInstant(ZoneOffset.UTC);
        }
    }

    private static String format(FunctionCall call, ZonedDateTime time, String layout) {
        call.budget().steps(100 + 8L * layout.length());
        return TimeLayout.format(time, layout);
    }

    private static String seconds(FunctionCall call, long seconds) {
        return ValuePrinter.text(new Int(Math.multiplyExact(seconds, 1_000_000_000L), Int.DURATION), call.budget());
    }
}
