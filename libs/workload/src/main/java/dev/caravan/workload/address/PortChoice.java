package dev.caravan.workload.address;

/** A port choice is what a {@code port} setting says: nothing, a number or a label. */
public sealed interface PortChoice {
    record None() implements PortChoice {}

    record Literal(int port) implements PortChoice {}

    record Labelled(String label) implements PortChoice {}

    static PortChoice parse(String text) {
        if (text.isEmpty()) {
            return new None();
        }
        int number =
                text.length() <= 5 && text.chars().allMatch(c -> c >= '0' && c <= '9') ? Integer.parseInt(text) : 0;
        return number >= 1 && number <= 65_535 ? new Literal(number) : new Labelled(text);
    }
}
