package dev.caravan.e2e.architecture;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This class finds the log calls whose placeholders would not be filled. It reads compiled classes, since the usual cause
 * is an overload: {@code log(level, "{0}", exception)} takes the exception as the cause, and not as a parameter.
 */
final class LogCalls {
    private static final String SYSTEM = "java/lang/System$Logger";
    private static final String JBOSS = "org/jboss/logging/Logger";
    private static final Pattern NUMBERED = Pattern.compile("\\{(\\d+)[,}]");
    private static final Pattern PRINTF = Pattern.compile("%[sd]");

    private final List<String> faulty = new ArrayList<>();
    private @Nullable String message;
    private int parameters;
    private int lastNumber;

    private LogCalls() {}

    /** Returns their messages. */
    static List<String> unfilled(List<Path> folders) throws IOException {
        var calls = new LogCalls();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file :
                        files.filter(it -> it.toString().endsWith(".class")).toList()) {
                    ClassModel type = ClassFile.of().parse(file);
                    type.methods().stream()
                            .map(MethodModel::code)
                            .flatMap(Optional::stream)
                            .forEach(code -> code.forEach(calls::take));
                }
            }
        }
        return calls.faulty;
    }

    /** A call's message is the first text after its logger, and its parameters are the first array after that. */
    private void take(CodeElement element) {
        switch (element) {
            case FieldInstruction field
            when field.type().stringValue().matches("L.*Logger;") -> {
                message = null;
                parameters = -1;
            }
            case ConstantInstruction constant when constant.constantValue() instanceof String text -> text(text);
            case ConstantInstruction constant
            when constant.constantValue() instanceof Integer number -> lastNumber = number;
            case InvokeDynamicInstruction joining
            when joining.name().equalsString("makeConcatWithConstants") ->
                text((String) joining.bootstrapArgs().getFirst());
            case NewReferenceArrayInstruction _ when parameters < 0 -> parameters = lastNumber;
            case InvokeInstruction call when message != null && !isFilled(call, message) -> faulty.add(message);
            default -> {}
        }
    }

    private void text(String text) {
        message = message == null ? text : message;
    }

    private boolean isFilled(InvokeInstruction call, String text) {
        String owner = call.owner().asInternalName();
        String name = call.name().stringValue();
        if (!(owner.equals(SYSTEM) || owner.equals(JBOSS))
                || !name.matches("(log|trace|debug|info|warn|error|fatal)f?")) {
            return true;
        }
        List<Integer> numbers = NUMBERED.matcher(text)
                .results()
                .map(it -> Integer.valueOf(it.group(1)))
                .distinct()
                .sorted()
                .toList();
        if (name.endsWith("f")) {
            return numbers.isEmpty();
        }
        int given = call.type().stringValue().contains("[Ljava/lang/Object;") ? parameters : 0;
        // MessageFormat drops a single apostrophe, and fills nothing after it.
        return !PRINTF.matcher(text).find()
                && numbers.equals(IntStream.range(0, given).boxed().toList())
                && (given == 0 || !text.replace("''", "").contains("'"));
    }
}
