package dev.caravan.model.format;

/** This exception refuses to write something that some live process could not read. */
public final class FormatNeeded extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** @param what the member or the kind of record that is too new */
    public FormatNeeded(String what, int needed, int level) {
        super(
                "%s needs format %d, and the cluster is still at format %d".formatted(what, needed, level),
                null,
                false,
                false);
    }
}
