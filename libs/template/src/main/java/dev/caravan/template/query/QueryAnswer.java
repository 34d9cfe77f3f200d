package dev.caravan.template.query;

import dev.caravan.template.value.ByteStrings;

/** An answer is what a query's source said. An error is no answer: leave the one before in the inputs. */
public sealed interface QueryAnswer {
    QueryAnswer ABSENT = new Absent();

    /** The body has one byte in each char. */
    record Found(String bytes) implements QueryAnswer {
        /** The body is left out, because it may be secret. */
        @Override
        public String toString() {
            return "Found[" + bytes.length() + " bytes]";
        }
    }

    /** The source says that there is no such thing. */
    record Absent() implements QueryAnswer {}

    static QueryAnswer of(byte[] body) {
        return new Found(ByteStrings.of(body));
    }
}
