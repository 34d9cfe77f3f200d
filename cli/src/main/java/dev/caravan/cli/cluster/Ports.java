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

/** A cluster's ports. Those not fixed are chosen at first use and remembered, so a part returns where it was. */
final class Ports {
    // Below the tasks' dynamic ports and the kernel's ephemeral ones, either of which could take a stopped part's port.
    private static final int FIRST = 10_000;
    private static final int END = 12_000;

    private final Path file;
    private final Map<Port, Integer> fixed;
    private final Properties chosen = new Properties();

    Ports(Path file, Map<Port, Integer> fixed) throws IOException {
        this.file = file;
        this.fixed = fixed;
        if (Files.exists(file)) {
            try (Reader saved = Files.newBufferedReader(file)) {
                chosen.load(saved);
            }
        }
    }

    synchronized int of(Port port) {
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

    /** For a cluster of which nothing runs: other programs may have taken its ports meanwhile. */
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
