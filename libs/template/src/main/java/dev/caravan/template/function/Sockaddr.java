package dev.caravan.template.function;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.syntax.TemplateParser;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The function {@code sockaddr} picks among the node's addresses, by a pipeline in a small language of its own. */
final class Sockaddr {
    private static final String TYPE = "sockaddr.IfAddr";
    private static final TemplateFunctionTable FUNCTIONS = functions();

    private Sockaddr() {}

    static void addTo(TemplateFunctionTable table) {
        table.string("sockaddr", 1, call -> {
            call.budget().steps(200 + 8L * call.string(0).length());
            call.context().bytes(new TemplateQuery.Interfaces());
            try {
                var tree = TemplateParser.parse("{{ " + call.string(0) + " }}", "{{", "}}", FUNCTIONS.names());
                return call.renderer().renderTree(tree, FUNCTIONS);
            } catch (TemplateException e) {
                throw new GoValueException(e.problem());
            }
        });
    }

    private static TemplateFunctionTable functions() {
        var table = new TemplateFunctionTable();
        GoBuiltins.addTo(table);
        Predicate<InterfaceAddress> isPrivate = it -> it.isUsable() && it.isPrivate();
        Predicate<InterfaceAddress> isPublic = it -> it.isUsable() && !it.isPrivate();
        table.add("GetAllInterfaces", 0, call -> all(call, _ -> true));
        table.add("GetDefaultInterfaces", 0, call -> all(call, InterfaceAddress::isDefault));
        table.add("GetPrivateInterfaces", 0, call -> all(call, isPrivate));
        table.add("GetPublicInterfaces", 0, call -> all(call, isPublic));
        table.string("GetPrivateIP", 0, call -> addresses(call, isPrivate, 1));
        table.string("GetPrivateIPs", 0, call -> addresses(call, isPrivate, TemplateFunctionTable.ANY));
        table.string("GetPublicIP", 0, call -> addresses(call, isPublic, 1));
        table.string("GetPublicIPs", 0, call -> addresses(call, isPublic, TemplateFunctionTable.ANY));
        table.string("GetInterfaceIP", 1, call -> addresses(call, named(call, 0).and(InterfaceAddress::isUsable), 1));
        table.string("GetInterfaceIPs", 1, call -> addresses(call, named(call, 0), TemplateFunctionTable.ANY));
        table.add("include", 3, call -> keep(given(call, 2), selector(call), call));
        table.add("exclude", 3, call -> keep(given(call, 2), selector(call).negate(), call));
        table.add(
                "limit",
                2,
                call -> GoValue.list(given(call, 1).stream()
                        .<GoValue>map(it -> it)
                        .limit(Math.max(0, call.integer(0)))
                        .toList()));
        table.add("sort", 2, call -> sorted(given(call, 1), call.string(0), call));
        table.string("attr", 2, call -> attributes(call, given(call, 1), call.string(0), "", 1));
        table.string(
                "join",
                3,
                call -> attributes(call, given(call, 2), call.string(0), call.string(1), TemplateFunctionTable.ANY));
        return table;
    }

    private static GoValue.Seq all(FunctionCall call, Predicate<InterfaceAddress> wanted) {
        List<GoValue.Struct> all = call.context()
                .json(new TemplateQuery.Interfaces())
                .items()
                .map(it -> it.as(TYPE)
                        .texts("Name", "Address", "Flags")
                        .numbers("Bits")
                        .flag("Default")
                        .build())
                .toList();
        return keep(structs(sorted(all, "default,type,size", call)), wanted, call);
    }

    private static String addresses(FunctionCall call, Predicate<InterfaceAddress> wanted, int most) {
        return attributes(call, structs(all(call, wanted)), "address", " ", most);
    }

    private static String attributes(FunctionCall call, List<GoValue.Struct> given, String name, String gap, int most) {
        call.budget().bytes((long) gap.length() * given.size());
        return given.stream()
                .limit(most)
                .map(it -> InterfaceAddress.of(it, call).attribute(name))
                .collect(Collectors.joining(gap));
    }

    private static Predicate<InterfaceAddress> selector(FunctionCall call) {
        List<String> options =
                TemplateStringFunctions.split(call, call.string(1).toLowerCase(Locale.ROOT), "|", -1);
        call.budget().steps(200L * options.size());
        return switch (call.string(0).toLowerCase(Locale.ROOT)) {
            case "name" -> named(call, 1);
            case "address" -> it -> new RegexSearch(call, call.string(1), it.address()).next();
            case "network" -> it -> it.isIn(options);
            case "size" -> it -> options.contains(String.valueOf(it.bits()));
            case "type" -> it -> options.contains("ip") || options.contains(it.isV4() ? "ipv4" : "ipv6");
            case "flag", "flags" -> it -> options.stream().allMatch(flag -> it.hasFlag(flag));
            case "rfc" -> it -> options.stream().anyMatch(rfc -> it.isIn(InterfaceAddress.networksOf(rfc)));
            default ->
                throw InterfaceAddress.unsupported("selectors", "address, flags, name, network, rfc, size, type");
        };
    }

    private static Predicate<InterfaceAddress> named(FunctionCall call, int pattern) {
        return it -> new RegexSearch(call, call.string(pattern), it.name()).next();
    }

    private static GoValue.Seq sorted(List<GoValue.Struct> given, String keys, FunctionCall call) {
        Comparator<InterfaceAddress> order = (_, _) -> 0;
        for (String key : TemplateStringFunctions.split(call, keys, ",", 8)) {
            Comparator<InterfaceAddress> next = switch (key.strip().replaceFirst("^[-+]", "")) {
                case "address" ->
                    Comparator.comparing(
                            it -> InterfaceAddress.parse(it.address()).getValue());
                case "default" -> Comparator.comparing(it -> !it.isDefault());
                case "name" -> Comparator.comparing(InterfaceAddress::name);
                case "private" -> Comparator.comparing(it -> !it.isPrivate());
                case "size" -> Comparator.comparingInt(InterfaceAddress::bits);
                case "type" -> Comparator.comparing(it -> !it.isV4());
                default ->
                    throw InterfaceAddress.unsupported(
                            "keys to sort by", "address, default, name, private, size, type");
            };
            order = order.thenComparing(key.strip().startsWith("-") ? next.reversed() : next);
        }
        Comparator<GoValue.Struct> byAddress = Comparator.comparing(it -> InterfaceAddress.of(it, call), order);
        return new GoValue.Seq(
                "sockaddr.IfAddrs",
                given.stream().sorted(byAddress).<GoValue>map(it -> it).toList());
    }

    private static GoValue.Seq keep(List<GoValue.Struct> given, Predicate<InterfaceAddress> wanted, FunctionCall call) {
        List<GoValue> kept = given.stream()
                .filter(it -> wanted.test(InterfaceAddress.of(it, call)))
                .<GoValue>map(it -> it)
                .toList();
        return new GoValue.Seq("sockaddr.IfAddrs", kept);
    }

    private static List<GoValue.Struct> given(FunctionCall call, int index) {
        return call.structs(index, "a list of interfaces", "Bits");
    }

    private static List<GoValue.Struct> structs(GoValue.Seq list) {
        return list.items().stream().map(GoValue.Struct.class::cast).toList();
    }
}
