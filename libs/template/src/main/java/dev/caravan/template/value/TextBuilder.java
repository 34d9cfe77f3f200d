package dev.caravan.template.value;

import dev.caravan.template.diagnostic.TemplateLimits;

/** A text builder makes a string of bytes, and pays for it before it grows. */
public final class TextBuilder {
    private final StringBuilder bytes = new StringBuilder();
    private final RenderBudget budget;

    public TextBuilder(RenderBudget budget) {
        this.budget = budget;
    }

    public static void checkLength(long length) {
        if (length > TemplateLimits.BYTES) {
            throw new GoValueException("the text is longer than the limit of " + (TemplateLimits.BYTES >> 20) + " MiB");
        }
    }

    public RenderBudget budget() {
        return budget;
    }

    public TextBuilder add(String more) {
        return add(more, 0, more.length());
    }

    public TextBuilder add(String more, int from, int to) {
        grow(to - from);
        bytes.append(more, from, to);
        return this;
    }

    public TextBuilder add(char one) {
        grow(1);
        bytes.append(one);
        return this;
    }

    /** A count below one adds nothing. */
    public TextBuilder repeat(String more, long count) {
        int times = Math.clamp(count, 0, Integer.MAX_VALUE);
        grow((long) more.length() * times);
        bytes.repeat(more, more.isEmpty() ? 0 : times);
        return this;
    }

    public boolean isEmpty() {
        return bytes.isEmpty();
    }

    public GoValue value() {
        return new GoValue.Str(toString());
    }

    @Override
    public String toString() {
        return bytes.toString();
    }

    private void grow(long by) {
        checkLength(bytes.length() + by);
        budget.bytes(by);
    }
}
