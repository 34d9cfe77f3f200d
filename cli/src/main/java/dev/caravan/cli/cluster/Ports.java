package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;

/** A cluster's ports are fixed, or chosen at first use and remembered, so that a part returns where it was. */
final class Ports {
    // The range lies below the tasks' and the kernel's own, either of which could take a stopped part's port.
    private static final int FIRST = 10_000;
    private static final int END = 12_000;

    private final Path file;
    private final Map<PartPort, Integer> fixed;
    private final Properties chosen = new Properties();

    Ports(Path file, Map<PartPort, Integer> fixed) throws IOException {
        this.file = file;
        this.fixed = fixed;
        if (Files.exists(file)) {
            try (Reader saved = Files.newBufferedReader(file)) {
                chosen.load(saved);
            }
        }
    }

    synchronized int of(PartPort port) {
        Integer given = fixed.get(port);
        if (given != null) {
            return given;
        }
        if (!chosen.containsKey(port.key())) {
            chosen.setProperty(port.key(), Integer.toString(anyFree()));
            try (Writer saved = Files.newBufferedWriter(file)) {
                chosen.store(saved, "The ports chosen for this cluster");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Integer.parseInt(chosen.getProperty(port.key()));
    }

    /** Other programs may have taken the ports of a cluster of which nothing runs. */
    synchronized void forgetBusy() {
        chosen.values().removeIf(port -> !isFree(Integer.parseInt((String) port)));
    }

    private int anyFree() {
        return ThreadLocalRandom.current()
                .ints(END - FIRST, FIRST, END)
                .filter(port -> !chosen.containsValue(Integer.toString(port)) && !fixed.containsValue(port))
                .filter(Ports::isFree)
                .findFirst()
                .orElseThrow(() ->
                        new CommandFailure("no port from " + FIRST + " to " + END + " is free: stop what holds them."));
    }

    static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
