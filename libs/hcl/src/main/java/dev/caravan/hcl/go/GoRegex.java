package dev.caravan.hcl.go;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.function.LongConsumer;

/** A Go regex is a user's regular expression in RE2's syntax, which is safe to compile and to match. */
public final class GoRegex {
    private final Pattern pattern;
    private final long price;

    private GoRegex(Pattern pattern, long size) {
        this.pattern = pattern;
        this.price = size * (1 + pattern.groupCount() / 16);
    }

    /**
     * @param payer is told the expression's size, with counted repeats written out, before it is compiled
     * @throws Malformed also for one that is too large
     */
    public static GoRegex compile(String expression, LongConsumer payer) {
        long size = PatternSize.of(expression);
        payer.accept(size);
        if (CaseFolding.wouldHang(expression)) {
            throw new MalformedTextException(CaseFolding.REFUSAL);
        }
        try {
            return new GoRegex(Pattern.compile(expression), size);
        } catch (PatternSyntaxException e) {
            throw new MalformedTextException("this is not a regular expression: " + e.getDescription());
        }
    }

    /** Returns the work of reading one character. */
    public long price() {
        return price;
    }

    /** {@code payer} is told the price of each character read, since a series of searches may read one many times. */
    public RegexMatches in(String text, LongConsumer payer) {
        return new RegexMatches(pattern, pattern.matcher(new Metered(text, price, payer)));
    }

    private record Metered(String text, long price, LongConsumer payer) implements CharSequence {
        @Override
        public char charAt(int index) {
            payer.accept(price);
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
