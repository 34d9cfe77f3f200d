package dev.caravan.agent.node;

import dev.caravan.agent.files.Disk;
import dev.caravan.events.trust.HeldReceipts;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The receipt file keeps the node's receipts for the next agent. Without them, a database that was restored meanwhile
 * would seem to have ended the allocations that it has forgotten.
 */
final class ReceiptFile {
    private static final System.Logger LOG = System.getLogger(ReceiptFile.class.getName());

    private final Path file;
    private final HeldReceipts receipts;
    private String saved = "";

    ReceiptFile(Path dataFolder, HeldReceipts receipts) throws IOException {
        this.file = dataFolder.resolve("node/receipts");
        this.receipts = receipts;
        if (Files.exists(file)) {
            saved = Files.readString(file, StandardCharsets.ISO_8859_1);
            receipts.add(saved);
        }
    }

    /** A full disk must not keep an assignment from being followed, so a failure is only logged. */
    synchronized void save() {
        String held = receipts.text();
        try {
            if (!held.equals(saved)) {
                Disk.replaceDurably(file, held.getBytes(StandardCharsets.ISO_8859_1));
                saved = held;
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot save {0}: {1}", file, e);
        }
    }
}
