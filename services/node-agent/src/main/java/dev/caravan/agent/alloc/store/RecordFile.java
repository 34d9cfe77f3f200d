package dev.caravan.agent.alloc.store;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.files.Disk;
import dev.caravan.model.job.JobType;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/**
 * A record file holds one allocation's record as a line for each save, of which the last whole one counts. Replacing
 * the file each time would be simpler, but ext4 then starts to write it out at once, which was a sixth of what a task's
 * life cost. The class is not thread-safe.
 */
public final class RecordFile {
    private static final int MOST_LINES = 8;

    private final Path file;
    /** The count is 0 while the file may end in half a line, as an earlier agent or a failed write can leave it. */
    private int lines;

    /** Syncing an added line would not keep the file's name, so the first synced save replaces the file. */
    private boolean synced;

    public RecordFile(Path file) {
        this.file = file;
    }

    /**
     * Work that runs to completion is always synced. So that no start or stop of a service waits for the disk, its
     * record is synced from its first start until its stop begins, which is when a power cut must not cost it.
     */
    public void save(AllocRecord record) throws IOException {
        JobType type = record.allocation().jobType();
        boolean underWay =
                !record.stopping() && record.states().values().stream().anyMatch(task -> task.startedAt() != null);
        boolean durably = type == JobType.BATCH || type == JobType.SYSBATCH || underWay;
        byte[] json = Json.bytes(record.withAllocation(record.allocation().withTaskStates(Map.of())));
        byte[] line = Arrays.copyOf(json, json.length + 1);
        line[json.length] = '\n';
        int before = durably && !synced ? 0 : lines % MOST_LINES;
        lines = 0;
        if (before > 0) {
            Disk.append(file, line, durably);
        } else if (durably) {
            Disk.replaceDurably(file, line);
        } else {
            Disk.replace(file, line);
        }
        synced = durably;
        lines = before + 1;
    }

    /** A line without its end was never saved. A whole one that is damaged is an error, since work may have followed it. */
    public static AllocRecord read(Path file) throws IOException {
        byte[] all = Files.readAllBytes(file);
        int end = lineEndBefore(all, all.length);
        if (end < 0) {
            throw new IOException("it has no whole line");
        }
        return Json.read(Arrays.copyOfRange(all, lineEndBefore(all, end) + 1, end), AllocRecord.class);
    }

    private static int lineEndBefore(byte[] bytes, int limit) {
        int at = limit - 1;
        while (at >= 0 && bytes[at] != '\n') {
            at--;
        }
        return at;
    }
}
