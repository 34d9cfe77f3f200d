package dev.caravan.agent.datafolder;

import dev.caravan.agent.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Stream;

/** The migration to format 2 renames the notes, which format 1 filed under the names of Java classes, and moves the mesh's Consul tokens to those of all tasks. It can be repeated. */
final class MigrationTo2 {
    private static final Map<String, String> NOTE_NAMES = Map.of(
            "dev.caravan.agent.alloc.Inheritance$Received", "disk-received",
            "dev.caravan.agent.artifacts.Artifacts$Fetched", "artifacts-fetched",
            "dev.caravan.agent.identity.Handover$Owed", "token-changes-owed",
            "dev.caravan.agent.identity.IdentityHook$Held", "workload-identities",
            "dev.caravan.agent.templates.Books", "rendered-files",
            "dev.caravan.agent.vault.Session$Login", "vault-token",
            "dev.caravan.agent.vault.SharedReads$Issued", "vault-secrets");

    private MigrationTo2() {}

    static void run(Path dataFolder) throws IOException {
        moveConsulTokens(dataFolder);
        Path notes = dataFolder.resolve("notes");
        if (!Files.isDirectory(notes)) {
            return;
        }
        // An allocation's notes are in notes/ID, and a task's in notes/ID/TASK.
        try (Stream<Path> folders = Files.find(notes, 2, (_, attributes) -> attributes.isDirectory())) {
            for (Path folder : folders.toList()) {
                renameNotesIn(folder);
            }
        }
    }

    private static void moveConsulTokens(Path dataFolder) throws IOException {
        Path mesh = dataFolder.resolve("mesh");
        if (!Files.isDirectory(mesh)) {
            return;
        }
        Path consul = Disk.folder(dataFolder.resolve("consul"), 0700);
        for (Path file : Disk.list(mesh, "*.{token,ended}")) {
            Files.move(file, consul.resolve(file.getFileName()), StandardCopyOption.ATOMIC_MOVE);
        }
        Disk.sync(consul);
    }

    private static void renameNotesIn(Path folder) throws IOException {
        for (Map.Entry<String, String> names : NOTE_NAMES.entrySet()) {
            Path old = folder.resolve(names.getKey() + ".json");
            if (Files.isRegularFile(old)) {
                Files.move(old, folder.resolve(names.getValue() + ".json"), StandardCopyOption.ATOMIC_MOVE);
            }
        }
        // The renames must be on disk before the new format's number is, also those of an agent that was killed.
        Disk.sync(folder);
    }
}
