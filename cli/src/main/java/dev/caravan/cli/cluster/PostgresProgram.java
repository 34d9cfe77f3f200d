package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.tukaani.xz.XZInputStream;

/** This program is the packaged PostgreSQL, with {@code fsync} on. It asks for the cluster's own password. */
record PostgresProgram(ClusterSpec spec, Ports numbers) implements PartProgram {
    static final String USER = "caravan";
    static final String DATABASE = "postgres";

    private static final PartPort PORT = PartPort.main(Part.POSTGRES);
    private static final int NOBODY = 65534;

    @Override
    public List<PartPort> ports() {
        return List.of(PORT);
    }

    @Override
    public List<String> prepare() throws IOException, InterruptedException {
        Path bin = binaries().resolve("bin");
        Path data = spec.data(Part.POSTGRES);
        if (!Files.exists(data)) {
            initialise(bin, data);
        }
        requirePassword(bin, data);
        return unprivileged(
                bin.resolve("postgres").toString(),
                "-D",
                data.toString(),
                "--port=" + numbers.of(PORT),
                "--listen_addresses=127.0.0.1",
                "--unix_socket_directories=",
                "--shared_buffers=32MB",
                // POSIX segments would stay in /dev/shm after kill -9.
                "--dynamic_shared_memory_type=mmap");
    }

    @Override
    public boolean isReady(String log) {
        return log.contains("ready to accept connections") || log.contains("ready to accept read-only connections");
    }

    /** After kill -9, a backend of the old server holds the shared memory until it notices. */
    @Override
    public boolean mayRetry(String log) {
        return log.contains("pre-existing shared memory block");
    }

    /** On TERM PostgreSQL would wait for its clients to leave. */
    @Override
    public String stopSignal() {
        return "INT";
    }

    /** Works beside the data folder, so that an interrupted first start leaves no half-made database. */
    private void initialise(Path bin, Path data) throws IOException, InterruptedException {
        Path partial = data.resolveSibling("postgres.new");
        Folders.delete(partial);
        Files.createDirectories(partial);
        if (Processes.isRoot()) {
            Files.setAttribute(partial, "unix:uid", NOBODY);
        }
        Processes.run(unprivileged(
                bin.resolve("initdb").toString(),
                "--pgdata=" + partial,
                "--username=" + USER,
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=C"));
        Files.move(partial, data, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Replaces initdb's rules, which trust every user of the machine. Rules that the owner wrote instead are kept. */
    private void requirePassword(Path bin, Path data) throws IOException, InterruptedException {
        Path rules = data.resolve("pg_hba.conf");
        if (!Files.readString(rules).startsWith("# PostgreSQL Client Authentication")) {
            return;
        }
        var files = new PrivateFiles(spec);
        Path statement =
                files.write("password.sql", "ALTER ROLE " + USER + " PASSWORD '" + files.databasePassword() + "'\n");
        var command = new ArrayList<>(List.of("/bin/sh", "-c", "exec \"$@\" <\"$0\"", statement.toString()));
        command.addAll(unprivileged(
                bin.resolve("postgres").toString(), "--single", "-D", data.toString(), "--exit_on_error=on", DATABASE));
        Processes.run(command);
        Files.delete(statement);
        Files.writeString(rules, "host all all 127.0.0.1/32 password\n");
    }

    /** PostgreSQL refuses to run as root. It keeps root's access to files, as a checkout may lie in root's home. */
    private static List<String> unprivileged(String... command) {
        var whole = new ArrayList<String>();
        if (Processes.isRoot()) {
            whole.addAll(List.of(
                    CaravanInstallation.program("setpriv", "util-linux"),
                    "--reuid=" + NOBODY,
                    "--regid=" + NOBODY,
                    "--clear-groups",
                    "--securebits=+no_setuid_fixup",
                    "--inh-caps=+dac_override",
                    "--ambient-caps=+dac_override"));
        }
        whole.addAll(List.of(command));
        return whole;
    }

    /** Unpacks once for each archive: beside it where that is allowed, else in the cluster's folder. */
    private Path binaries() throws IOException, InterruptedException {
        Path archive = spec.installation().postgresArchive();
        String name = "postgres-" + Files.size(archive);
        Path shared = archive.resolveSibling(name);
        Path folder = Files.exists(shared) || Files.isWritable(archive.resolveSibling("."))
                ? shared
                : spec.folder().resolve(name);
        if (!Files.exists(folder)) {
            Path partial = folder.resolveSibling(name + "." + UUID.randomUUID());
            try {
                unpack(archive, Files.createDirectories(partial));
                Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
            } catch (FileSystemException e) {
                if (!Files.exists(folder)) { // Otherwise another cluster was quicker.
                    throw e;
                }
            } finally {
                Folders.delete(partial);
            }
        }
        return folder;
    }

    private static void unpack(Path archive, Path folder) throws IOException, InterruptedException {
        Path tar = folder.resolve("postgres.tar");
        try (var zip = new ZipFile(archive.toFile())) {
            ZipEntry packed = zip.stream()
                    .filter(entry -> entry.getName().endsWith(".txz"))
                    .findFirst()
                    .orElseThrow(() -> new CommandFailure(archive + " is damaged: delete it and run ./caravan build."));
            try (InputStream unpacked = new XZInputStream(new BufferedInputStream(zip.getInputStream(packed)))) {
                Files.copy(unpacked, tar);
            }
        }
        Processes.run(
                List.of(CaravanInstallation.program("tar", "tar"), "-xof", tar.toString(), "-C", folder.toString()));
        Files.delete(tar);
    }
}
