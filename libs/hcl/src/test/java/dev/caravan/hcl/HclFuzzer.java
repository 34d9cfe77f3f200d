package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.HclException;
import dev.caravan.hcl.diagnostic.SourceText;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Jazzer's target. Any exception but a refusal is a finding, and so is a slow or greedy input. */
public final class HclFuzzer {
    private HclFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, StandardCharsets.UTF_8);
        Reader.errors(text);
        try {
            HclReader.read(SourceText.of("fuzz", text), Reader.KEEPING, new Diagnostics())
                    .freeForm();
        } catch (HclException refusal) {
            Objects.requireNonNull(refusal.diagnostics().getFirst());
        }
    }
}
