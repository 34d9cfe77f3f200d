package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** These functions work on lists, and never change one. */
final class TemplateListFunctions {
    private TemplateListFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.addPredicate("contains sprig_has sprig_mustHas", 2, call -> holds(call, 1, call.get(0)));
        table.addPredicate("in", 2, call -> holds(call, 0, call.get(1)));
        table.addPredicate("containsAll", 2, call -> call.list(0).stream().allMatch(heldBySecond(call)));
        table.addPredicate("containsAny", 2, call -> call.list(0).stream().anyMatch(heldBySecond(call)));
        table.addPredicate("containsNone", 2, call -> call.list(0).stream().noneMatch(heldBySecond(call)));
        table.addPredicate("containsNotAll", 2, call -> !call.list(0).stream().allMatch(heldBySecond(call)));
        table.add(
                "loop",
                1,
                2,
                call -> count(call, call.count() == 1 ? 0 : bound(call, 0), bound(call, call.count() - 1), 1));
        table.add("sprig_until", 1, call -> count(call, 0, call.integer(0), call.integer(0) < 0 ? -1 : 1));
        table.add("sprig_untilStep", 3, call -> count(call, call.integer(0), call.integer(1), call.integer(2)));
        table.add("sprig_seq", 1, 3, TemplateListFunctions::sequence);
        addSprig(table);
    }

    private static void addSprig(TemplateFunctionTable table) {
        table.add("sprig_list sprig_tuple", 0, ANY, call -> newList(call, call.values().stream()));
        table.add("sprig_first sprig_mustFirst", 1, call -> end(call, true));
        table.add("sprig_last sprig_mustLast", 1, call -> end(call, false));
        table.add(
                "sprig_rest sprig_mustRest",
                1,
                call -> newList(call, call.list(0).stream().skip(1)));
        table.add(
                "sprig_initial sprig_mustInitial",
                1,
                call -> newList(
                        call,
                        call.list(0).stream().limit(Math.max(0, call.list(0).size() - 1))));
        table.add(
                "sprig_append sprig_mustAppend sprig_push sprig_mustPush",
                2,
                call -> newList(call, Stream.concat(call.list(0).stream(), Stream.of(call.get(1)))));
        table.add(
                "sprig_prepend sprig_mustPrepend",
                2,
                call -> newList(call, Stream.concat(Stream.of(call.get(1)), call.list(0).stream())));
        table.add("sprig_reverse sprig_mustReverse", 1, call -> newList(call, call.list(0).reversed().stream()));
        table.add(
                "sprig_compact sprig_mustCompact",
                1,
                call -> newList(call, call.list(0).stream().filter(GoValue::truth)));
        table.add(
                "sprig_without sprig_mustWithout",
                1,
                ANY,
                call -> newList(
                        call,
                        call.list(0).stream()
                                .filter(item -> !GoComparison.contains(call.from(1), item, call.budget()))));
        table.add("sprig_concat", 0, ANY, TemplateListFunctions::concat);
        table.add("sprig_uniq sprig_mustUniq", 1, TemplateListFunctions::distinct);
        table.add("sprig_chunk sprig_mustChunk", 2, TemplateListFunctions::chunks);
        table.add("sprig_slice sprig_mustSlice", 1, 3, call -> {
            List<GoValue> items = call.list(0);
            int from = call.count() > 1 ? call.clampedInt(1) : 0;
            int to = call.count() > 2 ? call.clampedInt(2) : items.size();
            if (from < 0 || from > to || to > items.size()) {
                throw new GoValueException("index out of range");
            }
            return newList(call, items.subList(from, to).stream());
        });
    }

    static GoValue part(FunctionCall call, GoValue.Seq list, int from, int to) {
        call.budget().steps(to - from);
        return new GoValue.Seq(list.type(), List.copyOf(list.items().subList(from, to)));
    }

    private static GoValue newList(FunctionCall call, Stream<GoValue> items) {
        return GoValue.list(items.map(item -> item == GoValue.Nothing.MISSING ? GoValue.Nothing.NIL : item)
                .peek(_ -> call.budget().bytes(4))
                .toList());
    }

    private static GoValue end(FunctionCall call, boolean first) {
        List<GoValue> items = call.list(0);
        return items.isEmpty() ? GoValue.Nothing.NIL : first ? items.getFirst() : items.getLast();
    }

    private static Predicate<GoValue> heldBySecond(FunctionCall call) {
        return wanted -> holds(call, 1, wanted);
    }

    /** A string holds its substrings, and anything else that is not a list holds nothing. */
    private static boolean holds(FunctionCall call, int index, GoValue wanted) {
        return switch (GoComparison.plain(call.get(index))) {
            case GoValue.Seq list -> GoComparison.contains(list.items(), wanted, call.budget());
            case GoValue.Str _ ->
                GoComparison.plain(wanted) instanceof GoValue.Str part
                        && TemplateStringFunctions.find(call, call.string(index), part.bytes(), 0) >= 0;
            default -> false;
        };
    }

    private static long bound(FunctionCall call, int index) {
        return call.get(index) instanceof GoValue.Str
                ? TemplateNumberFunctions.parseInteger(call.string(index))
                : call.integer(index);
    }

    private static GoValue.Seq count(FunctionCall call, long from, long before, long step) {
        long length = step == 0 ? 0 : Math.max(0, Math.ceilDiv(Math.subtractExact(before, from), step));
        call.budget().steps(2 * Math.min(length, Integer.MAX_VALUE));
        var numbers = new ArrayList<GoValue>();
        for (long i = 0; i < length; i++) {
            numbers.add(GoValue.ofInt(from + i * step));
        }
        return new GoValue.Seq("[]int", numbers);
    }

    private static GoValue sequence(FunctionCall call) {
        long first = call.count() == 1 ? 1 : call.integer(0);
        long last = call.integer(call.count() - 1);
        long direction = last < first ? -1 : 1;
        TextBuilder out = call.out();
        for (GoValue number : count(call, first, last + direction, call.count() == 3 ? call.integer(1) : direction)
                .items()) {
            ValuePrinter.print(number, out.add(out.isEmpty() ? "" : " "));
        }
        return out.value();
    }

    private static GoValue concat(FunctionCall call) {
        var all = new ArrayList<GoValue>();
        for (int i = 0; i < call.count(); i++) {
            all.addAll(call.list(i));
        }
        return GoValue.list(all);
    }

    private static GoValue distinct(FunctionCall call) {
        var kept = new ArrayList<GoValue>();
        var seen = new TreeSet<String>();
        for (GoValue item : call.list(0)) {
            call.budget().elements(1);
            if (item instanceof GoValue.Str text) {
                call.budget().bytes(text.bytes().length());
            }
            if (item instanceof GoValue.Str text
                    ? seen.add(text.bytes())
                    : !GoComparison.contains(kept, item, call.budget())) {
                kept.add(item);
            }
        }
        return GoValue.list(kept);
    }

    private static GoValue chunks(FunctionCall call) {
        int size = call.clampedInt(0);
        if (size < 1) {
            throw new GoValueException("the size must be at least 1");
        }
        List<GoValue> items = call.list(1);
        call.budget().elements(items.size() / size);
        var chunks = new ArrayList<GoValue>();
        for (long from = 0; from < items.size(); from += size) {
            chunks.add(GoValue.list(List.copyOf(items.subList((int) from, (int) Math.min(from + size, items.size())))));
        }
        return GoValue.list(chunks);
    }
}
