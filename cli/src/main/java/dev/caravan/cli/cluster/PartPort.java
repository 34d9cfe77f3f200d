package dev.caravan.cli.cluster;

/** A part port names something that a part listens on, such as the {@code grpc} port of {@code consul}. */
public record PartPort(Part part, String purpose) {
    /** A part's main port is the one that its clients use. */
    public static PartPort main(Part part) {
        return new PartPort(part, "main");
    }

    String key() {
        return part + "." + purpose;
    }
}
