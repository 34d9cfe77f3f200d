package dev.caravan.template;

import dev.caravan.template.diagnostic.TemplateException;
import dev.caravan.template.query.TemplateQuery;
import dev.caravan.template.value.ByteStrings;
import java.util.Set;

/** A render result says what came of rendering a template, and which queries that asked. */
public sealed interface RenderResult {
    /** The result can change only when the answer to one of these does. */
    Set<TemplateQuery> asked();

    /** The output has one byte in each char. */
    record Done(String bytes, Set<TemplateQuery> asked) implements RenderResult {
        public byte[] content() {
            return ByteStrings.array(bytes);
        }

        /** The content is left out, because it may be secret. */
        @Override
        public String toString() {
            return "Done[" + bytes.length() + " bytes]";
        }
    }

    /** The missing queries have no answer, or the answer that a required thing does not exist */
    record Waiting(Set<TemplateQuery> missing, Set<TemplateQuery> asked) implements RenderResult {}

    record Failed(TemplateException error, Set<TemplateQuery> asked) implements RenderResult {}
}
