package dev.caravan.chaos;

import dev.caravan.cli.cluster.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A fault is one way to break one part, for a while. */
record Fault(Kind kind, Part part) {
    enum Kind {
        KILL,
        PAUSE,
        CUT_OFF,
        EMPTY,
        FILL_DISK
    }

    static List<Fault> all() {
        var all = new ArrayList<>(
                List.of(new Fault(Kind.EMPTY, Part.KAFKA), new Fault(Kind.FILL_DISK, FaultInjector.SMALL_DISK)));
        for (Part part : FaultInjector.PARTS) {
            Stream.of(Kind.KILL, Kind.PAUSE, Kind.CUT_OFF).forEach(kind -> all.add(new Fault(kind, part)));
        }
        return all;
    }

    void begin(FaultInjector injector) throws IOException, InterruptedException {
        switch (kind) {
            case KILL -> injector.cluster().kill(part);
            case PAUSE -> injector.cluster().signal(part, "STOP");
            case CUT_OFF -> injector.cutOff(part, true);
            case EMPTY -> injector.cluster().wipe(part);
            case FILL_DISK -> injector.fillDisk(true);
        }
    }

    void end(FaultInjector injector) throws IOException, InterruptedException {
        switch (kind) {
            case KILL, EMPTY -> injector.cluster().start(part);
            case PAUSE -> injector.cluster().signal(part, "CONT");
            case CUT_OFF -> injector.cutOff(part, false);
            case FILL_DISK -> injector.fillDisk(false);
        }
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + part;
    }
}
