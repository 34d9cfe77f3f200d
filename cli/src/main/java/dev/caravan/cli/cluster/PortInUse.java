package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;

/** A part cannot start because another program listens on one of its ports. */
public final class PortInUse extends CommandFailure {
    private static final long serialVersionUID = 1L;

    private final transient Part part;
    private final int number;

    PortInUse(Part part, int number) {
        super("port " + number + ", which " + part + " needs, is in use: stop the program that listens there.");
        this.part = part;
        this.number = number;
    }

    public Part part() {
        return part;
    }

    public int number() {
        return number;
    }
}
