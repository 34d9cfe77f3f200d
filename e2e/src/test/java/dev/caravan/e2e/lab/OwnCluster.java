package dev.caravan.e2e.lab;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.Folders;
import dev.caravan.cli.cluster.LocalCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A throwaway cluster on free ports, with no part started yet. Its logs stay in {@code e2e/target/logs/NAME}. */
public final class OwnCluster implements AutoCloseable {
    private final LocalCluster cluster;

    public OwnCluster(String name) {
        try {
            CaravanInstallation installation = CaravanInstallation.current();
            Path logs = installation.home().resolve("e2e/target/logs").resolve(name);
            Folders.delete(logs);
            cluster = new LocalCluster(
                    new ClusterSpec(installation, Files.createTempDirectory("caravan-" + name), logs, Map.of(), null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The parts would outlive an interrupted run.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public LocalCluster cluster() {
        return cluster;
    }

    @Override
    public synchronized void close() {
        try {
            if (Files.exists(cluster.spec().folder())) {
                cluster.shutDown();
                Folders.delete(cluster.spec().folder());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
