package dev.caravan.template;

import dev.caravan.template.diagnostic.TemplateException;
import java.util.Objects;

/** Jazzer's target. Any exception but a refusal is a finding, and so is a slow or greedy input. */
public final class TemplateFuzzer {
    private TemplateFuzzer() {}

    /** Instrumenting the library takes seconds, which must not count against the first input. */
    public static void fuzzerInitialize() {
        fuzzerTestOneInput(new byte[0]);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            GoTemplate.parse(input, "", "").render(World.snapshot(World.ANSWERS), GoTemplate.Options.LENIENT);
        } catch (TemplateException refusal) {
            Objects.requireNonNull(refusal.problem());
        }
    }
}
