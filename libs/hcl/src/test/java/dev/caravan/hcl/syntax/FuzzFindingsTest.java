package dev.caravan.hcl.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.diagnostic.Diagnostics;
import dev.caravan.hcl.diagnostic.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class FuzzFindingsTest {
    /** Each broken interpolation was read again as text, and so were all those nested in it, tens of thousands of times. */
    @Test
    void nestedBrokenInterpolationsAreReadABoundedNumberOfTimes() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/fuzz/found-nested-retries.bin")) {
            SourceText source = SourceText.of("found", new String(in.readAllBytes(), StandardCharsets.UTF_8));
            var problems = new Diagnostics();
            var reading = new ParseState(source, problems);

            new BodyParser(new HclLexer(source, reading)).file();

            assertThat(problems.hasErrors()).isTrue();
            assertThat(reading.tokens()).isLessThan(10 * source.text().length());
        }
    }
}
