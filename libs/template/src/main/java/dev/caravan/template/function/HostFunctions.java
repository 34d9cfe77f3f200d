package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** These functions read the task's environment and files. */
final class HostFunctions {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{([^}$]++)}|(\\w++))");

    private HostFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.string("env sprig_env", 1, call -> variable(call, call.string(0)).orElse(""));
        table.string("envOrDefault", 2, call -> variable(call, call.string(0)).orElse(call.string(1)));
        table.string(
                "mustEnv",
                1,
                call -> variable(call, call.string(0))
                        .filter(value -> !value.isEmpty())
                        .orElseThrow(() -> new GoValueException(
                                "the variable " + ByteStrings.mention(call.string(0)) + " is empty")));
        table.add("sprig_expandenv", 1, HostFunctions::expand);
        table.string("file", 1, HostFunctions::file);
        table.add(
                "executeTemplate",
                1,
                2,
                call -> GoValue.of(call.renderer()
                        .renderNamed(call.string(0), call.count() > 1 ? call.get(1) : GoValue.Nothing.MISSING)));
        table.add("plugin writeToFile", 0, ANY, _ -> {
            throw new GoValueException(
                    "this function is disabled, since it would act as the agent and not as the task");
        });
    }

    private static Optional<String> variable(FunctionCall call, String name) {
        return call.context()
                .inputs()
                .environment()
                .lookup(ByteStrings.decode(name))
                .map(ByteStrings::encode);
    }

    private static GoValue expand(FunctionCall call) {
        String text = call.string(0);
        TextBuilder out = call.out();
        int copied = 0;
        for (Matcher next = REFERENCE.matcher(text); next.find(); copied = next.end()) {
            String name = next.group(next.group(1) == null ? 2 : 1);
            out.add(text, copied, next.start()).add(variable(call, name).orElse(""));
        }
        return out.add(text, copied, text.length()).value();
    }

    private static String file(FunctionCall call) {
        String path = call.text(0).strip();
        if (path.length() > 4096) {
            throw new GoValueException("the path is too long");
        }
        var query = new TemplateQuery.File(path);
        return path.isEmpty()
                ? ""
                : call.context().bytes(query).orElseThrow(() -> call.context().waitFor(query));
    }
}
